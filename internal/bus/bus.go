// Package bus is the connection to a fleet's NATS, with its credentials and its names. It knows nothing of what is sent.
package bus

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	defaultName = "ghostline"
	maxReplicas = 5 // JetStream's limit
	redial      = 500 * time.Millisecond
)

// Options say how to reach a fleet. Only URL is needed.
type Options struct {
	// URL is one or more of nats://HOST:PORT or tls://HOST:PORT, with commas between. Each may have USER:PASSWORD@
	// or TOKEN@ before its host.
	URL string
	// Name keeps apart the fleets that share a NATS: up to 32 letters, digits and dashes. Empty is "ghostline".
	Name string
	// Credentials and NKey are files: a user's JWT with its seed, or a seed alone.
	Credentials, NKey string
	// CA, Cert and Key are PEM files: whom to trust, and the client's certificate with its key.
	CA, Cert, Key string
	// Replicas is how many servers of a NATS cluster keep each stream and bucket. Zero is one.
	Replicas int
	// Log hears when NATS comes and goes. It may be nil.
	Log *slog.Logger
}

// Conn is a connection to a fleet's NATS. It dials again for as long as it is open. While NATS is away, a
// publication or request fails at once, and is never sent late.
type Conn struct {
	NATS      *nats.Conn
	JetStream jetstream.JetStream
	// Replicas is for the streams and buckets that are made through this connection.
	Replicas int
	// Log is that of the options, and never nil.
	Log *slog.Logger

	name, shown string
	lastFault   atomic.Pointer[error]
}

// Connect checks the options, and starts to dial. It fails only for a fault in them: see Err for whether NATS answers.
func Connect(o Options) (*Conn, error) {
	c := &Conn{name: cmp.Or(o.Name, defaultName), Replicas: max(o.Replicas, 1), Log: cmp.Or(o.Log, slog.New(slog.DiscardHandler))}
	if !regexp.MustCompile(`^[A-Za-z0-9-]{1,32}$`).MatchString(c.name) {
		return nil, fmt.Errorf("the fleet's name %.40q must be up to 32 letters, digits and dashes", c.name)
	}
	if o.Replicas < 0 || o.Replicas > maxReplicas {
		return nil, fmt.Errorf("the fleet's replicas must be from 1 to %d, not %d", maxReplicas, o.Replicas)
	}
	var err error
	if c.shown, err = withoutSecrets(o.URL); err != nil {
		return nil, err
	}
	options, err := o.security()
	if err != nil {
		return nil, err
	}
	c.NATS, err = nats.Connect(o.URL, append(options,
		nats.Name(c.name), nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(redial), nats.ReconnectJitter(redial/5, redial/5), nats.ReconnectBufSize(-1),
		nats.PingInterval(2*time.Second), nats.MaxPingsOutstanding(3), nats.FlusherTimeout(5*time.Second),
		nats.NoCallbacksAfterClientClose(), nats.ConnectHandler(c.reached), nats.ReconnectHandler(c.reached),
		nats.DisconnectErrHandler(c.lost), nats.ReconnectErrHandler(c.lost),
		nats.ErrorHandler(func(nc *nats.Conn, _ *nats.Subscription, err error) { c.logFault(nc, err) }))...)
	if err != nil {
		return nil, fmt.Errorf("cannot use NATS at %s: %w", c.shown, err)
	}
	if c.JetStream, err = jetstream.New(c.NATS); err != nil {
		c.NATS.Close()
		return nil, err
	}
	return c, nil
}

// withoutSecrets checks a list of URLs, and returns it fit for a log. Its errors quote nothing, since in a faulty
// URL there is no telling which part is the password.
func withoutSecrets(list string) (string, error) {
	var shown []string
	for text := range strings.SplitSeq(list, ",") {
		u, err := url.Parse(strings.TrimSpace(text))
		if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" ||
			!regexp.MustCompile(`^(nats|tls|wss?)$`).MatchString(u.Scheme) {
			return "", errors.New("write the fleet's address like nats://HOST:4222 or tls://USER:PASSWORD@HOST:4222, " +
				"with commas between several, and with %-escapes for any of , / ? # % in a password")
		}
		shown = append(shown, u.Scheme+"://"+u.Host)
	}
	return strings.Join(shown, ","), nil
}

// security reads each file once now, so that a wrong path is not mistaken for NATS being away.
func (o Options) security() ([]nats.Option, error) {
	switch {
	case (o.Cert == "") != (o.Key == ""):
		return nil, errors.New("the fleet's client certificate and its key go together: give both")
	case o.Credentials != "" && o.NKey != "":
		return nil, errors.New("give the fleet a credentials file or an nkey, not both")
	}
	var options []nats.Option
	for _, file := range []struct {
		what, path string
		option     nats.Option
	}{
		{"credentials", o.Credentials, nats.UserCredentials(o.Credentials)},
		{"nkey", o.NKey, nkey(o.NKey)},
		{"CA", o.CA, nats.RootCAs(o.CA)},
		{"client certificate", o.Cert, nats.ClientCert(o.Cert, o.Key)},
	} {
		if file.path == "" {
			continue
		}
		var applied nats.Options
		err := file.option(&applied)
		if err == nil && applied.SignatureCB != nil {
			_, err = applied.SignatureCB([]byte("test"))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot use the fleet's %s: %w", file.what, err)
		}
		options = append(options, file.option)
	}
	return options, nil
}

func nkey(path string) nats.Option {
	return func(o *nats.Options) error {
		option, err := nats.NkeyOptionFromSeed(path)
		if err != nil {
			return err
		}
		return option(o)
	}
}

func (c *Conn) reached(*nats.Conn) {
	c.lastFault.Store(nil)
	c.Log.Info("reached NATS", "url", c.shown)
}

func (c *Conn) lost(nc *nats.Conn, err error) {
	if err != nil && !nc.IsConnected() {
		c.logFault(nc, err)
	}
}

// logFault logs a fault once, however often a new attempt meets it.
func (c *Conn) logFault(_ *nats.Conn, err error) {
	cause := func(err error) string { return err.Error()[strings.LastIndex(err.Error(), ":")+1:] } // without port numbers
	if last := c.lastFault.Swap(&err); last == nil || cause(*last) != cause(err) {
		c.Log.Warn("trouble with NATS; trying again", "url", c.shown, "cause", err)
	}
}

// Err is nil while NATS is connected, and otherwise says why it is not.
func (c *Conn) Err() error {
	if c.NATS.IsConnected() {
		return nil
	}
	cause := cmp.Or(c.NATS.LastError(), nats.ErrNoServers)
	if last := c.lastFault.Load(); last != nil {
		cause = *last
	}
	return fmt.Errorf("cannot reach NATS at %s: %w", c.shown, cause)
}

// Await is Err for a new connection. If the first attempt has failed it waits for a second, since only that one says why.
func (c *Conn) Await() error {
	for deadline := time.Now().Add(time.Second); c.Err() != nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	return c.Err()
}

// Subject returns one of this fleet's subjects, such as ghostline.jobs.
func (c *Conn) Subject(name string) string { return c.name + "." + name }

// Stream returns the name of one of this fleet's streams or buckets, such as ghostline_jobs.
func (c *Conn) Stream(name string) string { return c.name + "_" + name }

// Close ends the connection.
func (c *Conn) Close() { c.NATS.Close() }
