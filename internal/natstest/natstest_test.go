package natstest_test

import (
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"ghostline/internal/natstest"
)

func TestServerKeepsItsAddressAndStreamsAcrossARestart(t *testing.T) {
	server := natstest.Start(t)
	connect := func() jetstream.JetStream {
		conn, err := nats.Connect(server.URL)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(conn.Close)
		js, _ := jetstream.New(conn)
		return js
	}
	if _, err := connect().CreateStream(t.Context(), jetstream.StreamConfig{Name: "KEPT"}); err != nil {
		t.Fatal(err)
	}
	url := server.URL
	server.Stop()
	if _, err := nats.Connect(url); err == nil {
		t.Fatal("a stopped server answers")
	}
	server.Start()
	if _, err := connect().Stream(t.Context(), "KEPT"); err != nil || server.URL != url {
		t.Fatalf("after a restart: %v at %s, which was %s", err, server.URL, url)
	}
}
