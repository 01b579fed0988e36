package identity

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"ghostline/net/wire"
)

func TestProgramsThatStartTogetherShareOneSecret(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	var secrets [8]Secret
	var all sync.WaitGroup
	for i := range secrets {
		all.Go(func() { secrets[i], _ = Load(folder) })
	}
	all.Wait()
	later, err := Load(folder)
	if files, _ := os.ReadDir(folder); err != nil || len(files) != 1 || secrets != [8]Secret{later, later, later, later, later, later, later, later} {
		t.Errorf("%v; %v; %x", err, files, secrets)
	}
}

func TestEachServerAndPlayerHasAKeyOfItsOwn(t *testing.T) {
	keys := map[string]bool{}
	for _, secret := range []Secret{{1}, {2}} {
		for _, who := range []string{"a", "b"} {
			for _, server := range []string{"198.18.0.1:7777", "198.18.0.1:7778", "198.18.0.2:7777"} {
				keys[secret.Keys(who)(netip.MustParseAddrPort(server))] = true
			}
		}
	}
	if len(keys) != 12 {
		t.Errorf("%d different keys", len(keys))
	}
}

const firstVersion = `{"version":1,"secret":"AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="}`

func TestAFileIsReadOrLeftAlone(t *testing.T) {
	for text, complaint := range map[string]string{firstVersion: "", `{"version":2,"secret":7}`: "version 2", `{"version":1}`: "damaged", "": "damaged"} {
		path := filepath.Join(t.TempDir(), fileName)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		secret, err := Load(filepath.Dir(path))
		after, _ := os.ReadFile(path)
		if string(after) != text || secret == (Secret{}) || (secret == Secret{1}) != (complaint == "") || complaint != "" && !strings.Contains(err.Error(), complaint) {
			t.Errorf("%q gave %x, %v", text, secret, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(firstVersion))
	f.Fuzz(func(t *testing.T, data []byte) {
		if secret := (Secret{9}); secret.decode(data) != nil && secret != (Secret{9}) {
			t.Error("a refused file changed the secret")
		}
	})
}

// Ratings and records are kept under this key, so it must never change.
func TestAPlayersSigningKeyStaysTheSame(t *testing.T) {
	key := wire.KeyOf(Secret{1}.Signer(Person))
	if key != "UPG6T0Wuy9P93N2wo5SCdjOtBIhiTGkOVUbQRG211Pw" || key == wire.KeyOf(Secret{2}.Signer(Person)) || key == wire.KeyOf(Secret{1}.Signer("bot Bot")) {
		t.Error(key)
	}
}
