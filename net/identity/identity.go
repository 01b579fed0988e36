// Package identity keeps the secret by which servers know a player who comes back. The secret never leaves the
// machine: each server is shown a key of its own, and signatures. The package knows nothing of connections.
package identity

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"

	"ghostline/internal/safefile"
)

const (
	fileName, version, maxFileBytes = "identity.json", 1, 4096
	secretBytes, keyBytes           = 32, 18
)

// Person is who plays at the window, under whatever name.
const Person = "window"

// Secret is what a data folder's keys are derived from.
type Secret [secretBytes]byte

type file struct {
	Version int    `json:"version"`
	Secret  []byte `json:"secret"`
}

// Load returns a data folder's secret, and makes one if there is none. Even with an error, or with no folder, it
// returns a secret that serves until the program ends. A file that it cannot read is left as it is.
func Load(folder string) (Secret, error) {
	var secret Secret
	rand.Read(secret[:])
	if folder == "" {
		return secret, nil
	}
	path := filepath.Join(folder, fileName)
	data, err := safefile.Read(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(path, secret); err == nil {
			data, err = safefile.Read(path, maxFileBytes)
		}
	}
	if err == nil {
		if err = secret.decode(data); err != nil {
			err = fmt.Errorf("%s %w", safefile.Shown(path), err)
		}
	}
	if err != nil {
		return secret, fmt.Errorf("a restart will not get your car back: %w", err)
	}
	return secret, nil
}

func (s *Secret) decode(data []byte) error {
	var f file
	err := json.Unmarshal(data, &f)
	if f.Version > version {
		return fmt.Errorf("has version %d, and this Ghostline reads version %d; update it", f.Version, version)
	}
	if err != nil || f.Version < 1 || len(f.Secret) != secretBytes {
		return errors.New("is damaged; delete it, and a new one is made")
	}
	copy(s[:], f.Secret)
	return nil
}

// create links a whole file into place, so that of several programs that start at once, all read the first one's.
func create(path string, secret Secret) error {
	data, err := json.Marshal(file{version, secret[:]})
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(path), "."+rand.Text()+".tmp")
	defer func() { _ = os.Remove(temp) }()
	if err := os.WriteFile(temp, append(data, '\n'), 0o600); err != nil {
		return err
	}
	if err := os.Link(temp, path); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return safefile.Rename(temp, path) // the file system has no links
}

// Signer returns the key with which one player proves who they are, at every server. Players who share a folder
// differ by who. The person at the window is Person, so that their rating outlasts a change of name.
func (s Secret) Signer(who string) ed25519.PrivateKey {
	mac := hmac.New(sha256.New, s[:])
	mac.Write([]byte("signer " + who)) // no address, with which the text of Keys starts, is spelt so
	return ed25519.NewKeyFromSeed(mac.Sum(nil))
}

// Keys returns a function that gives one player's key for the server at an address. The address is the one that
// was dialled, since a server could claim any other name. Players who share a folder differ by who.
func (s Secret) Keys(who string) func(server netip.AddrPort) string {
	return func(server netip.AddrPort) string {
		mac := hmac.New(sha256.New, s[:])
		_, _ = fmt.Fprintf(mac, "%v %d %s", server.Addr().Unmap().WithZone(""), server.Port(), who) // a hash takes all
		return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:keyBytes])
	}
}
