package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// TestRealValuesStayVisible holds the finder, where it fails closed, to hiding one harmless value in twenty.
func TestRealValuesStayVisible(t *testing.T) {
	type placed struct {
		attribute   spec.Attribute
		name, value string
	}
	seen := map[placed]bool{}
	hidden := map[placed]bool{}
	for _, server := range realServers(t) {
		for site, text := range server.Texts() {
			value := placed{attribute: site.Attribute, name: site.Name, value: text.String()}
			if site.Attribute == spec.Command || strings.Contains(value.value, scrubbed) {
				continue
			}
			seen[value] = true
			if credential.Find(site, text, credential.Possible) != nil {
				hidden[value] = true
				t.Logf("hidden: %s %s", site.Name, value.value)
			}
		}
	}
	t.Logf("%d of %d different values are hidden", len(hidden), len(seen))
	if len(seen) < 100 || len(hidden)*20 > len(seen) {
		t.Fail()
	}
}

// realServers returns the servers of all real files.
func realServers(t *testing.T) []spec.Server {
	files, err := filepath.Glob(filepath.Join(sharedData(t, "configs"), "*", "*"))
	if err != nil {
		t.Fatal(err)
	}
	var servers []spec.Server
	for _, file := range files {
		client := clients.Named(filepath.Base(filepath.Dir(file)))
		if slices.Contains(unloadable, client.Name+"/"+filepath.Base(file)) {
			continue
		}
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		doc, err := document.Parse(client.Format, data)
		if err != nil {
			t.Fatal(err)
		}
		entries, _ := doc.Get(client.Map...) // A file need have no servers.
		for _, entry := range entries.Members {
			server, _ := client.Dialect.Read(entry.Value).Server()
			servers = append(servers, server)
		}
	}
	return servers
}
