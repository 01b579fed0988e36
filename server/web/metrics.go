package web

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"ghostline/server"
)

func metrics(config Config) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), collector{config})
	// Compressing so little would cost more than all the rest.
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true})
}

// collector reads the server's counts when it is scraped, so the tick does no work for it.
type collector struct{ Config }

// Describe names nothing, since which metrics there are depends on what can be read.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(to chan<- prometheus.Metric) {
	out, s := sink(to), c.Server.Stats()
	out.flag("healthy", "Whether /healthz passes.", c.Server.Healthy() == nil && c.storeErr() == nil)
	out.flag("draining", "Whether the server is letting its races end before it stops.", s.Draining)
	out.gauge("rooms", "Open rooms.", s.Rooms)
	out.gauge("rooms_racing", "Rooms with a race running.", s.Racing)
	out.gauge("players", "Connections in rooms.", s.Players)
	out.gauge("foyer_connections", "Connections in no room.", s.Unplaced)
	out.gauge("match_seekers", "Connections that wait for a quick match.", s.Seeking)
	out.gauge("cars", "Cars in running races.", s.Cars)
	out.gauge("cars_ghosted", "Cars that a ghost is driving.", s.Ghosted)
	out.gauge("results_waiting", "Results that wait to be kept.", s.ResultsWaiting)
	out.gauge("questions_waiting", "Questions from players that wait for the store.", s.QuestionsWaiting)
	out.counter("races_total", "Races that ended with a result.", s.RacesEnded)
	out.counter("results_unkept_total", "Results that the store failed to keep.", s.ResultsUnkept)
	out.counter("room_faults_total", "Rooms that a fault ended.", s.RoomFaults)
	out.counter("refusals_total", "Joins and questions that were refused.", s.Refusals)
	out.counter("malformed_total", "Packets and messages that were unreadable or forged.", s.Malformed)
	out.counter("received_packets_total", "UDP packets received.", s.Traffic.PacketsIn)
	out.counter("sent_packets_total", "UDP packets sent.", s.Traffic.PacketsOut)
	out.counter("received_bytes_total", "UDP payload received.", s.Traffic.BytesIn)
	out.counter("sent_bytes_total", "UDP payload sent.", s.Traffic.BytesOut)
	out.counter("stale_packets_total", "Packets dropped as repeated, too late or without a connection.", s.Traffic.Stale)
	out.counter("limited_packets_total", "Packets dropped by a rate limit or a full queue.", s.Traffic.OverLimit)
	out.histogram("tick_seconds", "Time from when a room's tick was due until its packets were handed over.", &s.Ticks)
	if c.Store != nil {
		out.flag("store_writable", "Whether the store's last write worked.", c.Store.Err() == nil)
		if counts, err := c.Store.Counts(); err == nil {
			out.gauge("store_results", "Results in the store.", counts.Results)
			out.gauge("store_players", "Players with a rating.", counts.Players)
			out.gauge("store_replays_queued", "Replays that wait to be verified.", counts.Queued)
		}
	}
	if c.Fleet != nil {
		out.flag("fleet_up", "Whether the server is taking its full part in the fleet.", c.Fleet.Err() == nil)
		out.gauge("fleet_servers", "Servers taken to be alive, this one included.", c.Fleet.Servers())
	}
	if c.Fleet != nil && c.Store != nil {
		if n, err := c.Store.Unpublished(); err == nil {
			out.gauge("fleet_results_unpublished", "Results that have yet to reach the fleet's stream.", n)
		}
	}
}

type sink chan<- prometheus.Metric

func describe(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("ghostline_"+name, help, nil, nil)
}

func (s sink) gauge(name, help string, value int) {
	s <- prometheus.MustNewConstMetric(describe(name, help), prometheus.GaugeValue, float64(value))
}

func (s sink) flag(name, help string, set bool) {
	if set {
		s.gauge(name, help, 1)
	} else {
		s.gauge(name, help, 0)
	}
}

func (s sink) counter(name, help string, value int64) {
	s <- prometheus.MustNewConstMetric(describe(name, help), prometheus.CounterValue, float64(value))
}

func (s sink) histogram(name, help string, h *server.Histogram) {
	buckets, count := map[float64]uint64{}, uint64(0)
	for i, bound := range h.Bounds() {
		count += h.Counts[i]
		buckets[bound.Seconds()] = count
	}
	s <- prometheus.MustNewConstHistogram(describe(name, help), count+h.Counts[len(h.Counts)-1], h.Sum.Seconds(), buckets)
}
