package bus

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nkeys"

	"ghostline/internal/natstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, o Options) *Conn {
	c, err := Connect(o)
	must(t, err)
	t.Cleanup(c.Close)
	return c
}

func file(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

// certificate is its own authority, and serves both ends.
func certificate(t *testing.T) (cert, key string) {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	secret, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	return file(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}))
}

// operator returns the configuration of a NATS that trusts signed users, and one user's credentials file.
func operator(t *testing.T) (config, credentials string) {
	encode := base64.RawURLEncoding.EncodeToString
	jwt := func(issuer, subject nkeys.KeyPair, kind, more string) (id, token string) {
		by, _ := issuer.PublicKey()
		id, _ = subject.PublicKey()
		token = encode([]byte(`{"typ":"JWT","alg":"ed25519-nkey"}`)) + "." +
			encode(fmt.Appendf(nil, `{"iss":%q,"sub":%q,"nats":{"type":%q,"version":2%s}}`, by, id, kind, more))
		signature, err := issuer.Sign([]byte(token))
		must(t, err)
		return id, token + "." + encode(signature)
	}
	const unlimited = `"subs":-1,"data":-1,"payload":-1`
	owner, _ := nkeys.CreateOperator()
	system, _ := nkeys.CreateAccount()
	account, _ := nkeys.CreateAccount()
	user, _ := nkeys.CreateUser()
	_, ownerJWT := jwt(owner, owner, "operator", "")
	systemID, systemJWT := jwt(owner, system, "account", "")
	accountID, accountJWT := jwt(owner, account, "account", `,"limits":{"conn":-1,"mem_storage":-1,"disk_storage":-1,`+unlimited+"}")
	_, userJWT := jwt(account, user, "user", ","+unlimited)
	seed, _ := user.Seed()
	return file(t, fmt.Appendf(nil, "operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: {%s: %q, %s: %q}\n",
			ownerJWT, systemID, systemID, systemJWT, accountID, accountJWT)),
		file(t, fmt.Appendf(nil, "--- JWT ---\n%s\n--- END ---\n--- SEED ---\n%s\n--- END ---\n", userJWT, seed))
}

func TestNATSLetsInTheRightCredentialsAndNoSecretIsTold(t *testing.T) {
	t.Parallel()
	cert, key := certificate(t)
	user, _ := nkeys.CreateUser()
	public, _ := user.PublicKey()
	seed, _ := user.Seed()
	config, credentials := operator(t)
	for name, c := range map[string]struct {
		args  []string
		login string
		right Options
	}{
		"password": {args: []string{"--user", "u", "--pass", "secret/1"}, login: "u:secret%2F1@"},
		"token":    {args: []string{"--auth", "secret2"}, login: "secret2@"},
		"nkey": {args: []string{"-c", file(t, fmt.Appendf(nil, "authorization { users = [{nkey: %s}] }\n", public))},
			right: Options{NKey: file(t, seed)}},
		"credentials": {args: []string{"-c", config}, right: Options{Credentials: credentials}},
		"TLS": {args: []string{"--tlsverify", "--tlscert", cert, "--tlskey", key, "--tlscacert", cert},
			right: Options{CA: cert, Cert: cert, Key: key}},
	} {
		t.Run(name, func(t *testing.T) {
			host := strings.TrimPrefix(natstest.Start(t, c.args...).URL, "nats://")
			log, err := os.Create(file(t, nil))
			must(t, err)
			t.Cleanup(func() { _ = log.Close() })
			c.right.URL, c.right.Log = "nats://"+c.login+host, slog.New(slog.NewTextHandler(log, nil))
			in := connect(t, c.right)
			out := connect(t, Options{URL: "nats://u:secret3@" + host, CA: c.right.CA, Log: c.right.Log})
			var said []byte
			for deadline := time.Now().Add(time.Minute); in.Err() != nil || !strings.Contains(string(said), "trouble with NATS"); {
				if time.Sleep(20 * time.Millisecond); time.Now().After(deadline) {
					t.Fatalf("the right credentials got %v, and the log has: %s", in.Err(), said)
				}
				said, _ = os.ReadFile(log.Name())
			}
			_, err = in.JetStream.AccountInfo(t.Context())
			must(t, err)
			if all := fmt.Sprint(string(said), out.Err()); out.Err() == nil || strings.Contains(all, "secret") {
				t.Error(all)
			}
		})
	}
}

func TestFaultyOptionsAreRefusedWithoutTheirSecrets(t *testing.T) {
	url, junk := natstest.Start(t).URL, file(t, []byte("secret"))
	for _, o := range []Options{
		{}, {URL: "u:secret@127.0.0.1"}, {URL: "nats://u:secret/x@127.0.0.1"}, {URL: "nats://u:secret%@127.0.0.1"},
		{URL: "nats://secret,x@127.0.0.1"}, {URL: url, Name: "a.b"}, {URL: url, Replicas: 6}, {URL: url, Cert: junk},
		{URL: url, CA: junk}, {URL: url, NKey: junk}, {URL: url, Credentials: junk}, {URL: url, Cert: junk, Key: junk},
	} {
		if _, err := Connect(o); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: %v", o, err)
		}
	}
}
