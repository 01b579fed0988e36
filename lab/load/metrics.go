package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

const (
	maxMetricsBytes = 1 << 20
	metricsWithin   = 10 * time.Second
	ticksMetric     = "ghostline_tick_seconds"
)

// metrics is one reading of a server.
type metrics struct {
	at     time.Time
	values map[string]float64 // its counters and gauges
	ticks  histogram
}

// histogram has its buckets in order. The last is infinite.
type histogram []bucket

// bucket counts all that took up to so long.
type bucket struct{ ms, count float64 }

func readMetrics(ctx context.Context, addr string) (m metrics, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot read the server's metrics at %s: %w", addr, err)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, metricsWithin)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+strings.TrimPrefix(addr, "http://")+"/metrics", nil)
	if err != nil {
		return m, err
	}
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) // no proxy and no redirect
	if err != nil {
		return m, err
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		return m, errors.New(reply.Status)
	}
	return parseMetrics(io.LimitReader(reply.Body, maxMetricsBytes))
}

func parseMetrics(text io.Reader) (metrics, error) {
	m := metrics{at: time.Now(), values: map[string]float64{}}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(text)
	if err != nil {
		return m, err
	}
	for name, family := range families {
		for _, metric := range family.GetMetric() {
			m.values[name] += metric.GetCounter().GetValue() + metric.GetGauge().GetValue()
			if name == ticksMetric {
				for _, b := range metric.GetHistogram().GetBucket() {
					m.ticks = append(m.ticks, bucket{b.GetUpperBound() * 1000, float64(b.GetCumulativeCount())})
				}
			}
		}
	}
	if len(m.ticks) == 0 {
		return m, errors.New("they are not those of a Ghostline server; give the address of its --http")
	}
	return m, nil
}

func (h histogram) since(before histogram) (change histogram) {
	for i := range min(len(h), len(before)) {
		change = append(change, bucket{h[i].ms, h[i].count - before[i].count})
	}
	return change
}

func (h histogram) total() float64 { return h[len(h)-1].count }

// quantileMS returns the least bound within which that share lies, or -1 if there is none.
func (h histogram) quantileMS(share float64) float64 {
	for _, b := range h {
		if b.count >= share*h.total() && !math.IsInf(b.ms, 1) {
			return b.ms
		}
	}
	return -1
}

func (h histogram) shareOver(ms float64) float64 {
	within := 0.0
	for _, b := range h {
		if b.ms <= ms {
			within = b.count
		}
	}
	return (h.total() - within) / max(h.total(), 1)
}
