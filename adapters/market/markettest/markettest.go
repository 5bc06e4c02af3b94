// Package markettest serves both marketplaces on loopback, as strictly as their specifications allow:
// an unknown parameter, a size out of range or a name that is not one path segment is an error.
package markettest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

type object = map[string]any

type record struct {
	raw                   json.RawMessage
	name, version, status string
	latest                bool
}

// Registry serves the Official MCP Registry. A document is a record, a list of records as the service gives it,
// or a bare server.json. Of the versions of one name, the last that is not deleted is the latest.
func Registry(documents ...[]byte) (http.Handler, error) {
	var records []record
	for _, document := range documents {
		more, err := readRecords(document)
		if err != nil {
			return nil, err
		}
		records = append(records, more...)
	}
	seen := map[string]bool{}
	for i, r := range slices.Backward(records) {
		if r.status != "deleted" {
			records[i].latest, seen[r.name] = !seen[r.name], true
		}
	}
	records = slices.DeleteFunc(records, func(r record) bool { return r.status == "deleted" })
	slices.SortFunc(records, func(a, b record) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.version, b.version))
	})

	mux := http.NewServeMux()
	mux.HandleFunc("GET /v0.1/servers", func(w http.ResponseWriter, r *http.Request) {
		listRecords(w, r.URL.Query(), records)
	})
	mux.HandleFunc("GET /v0.1/servers/{name}/versions/{version}", func(w http.ResponseWriter, r *http.Request) {
		for _, found := range records {
			if found.name == r.PathValue("name") && found.is(r.PathValue("version")) {
				send(w, http.StatusOK, found.raw)
				return
			}
		}
		problem(w, http.StatusNotFound, "Server not found")
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		problem(w, http.StatusNotFound, "Endpoint not found")
	})
	return mux, nil
}

func (r record) is(version string) bool {
	return r.version == version || r.latest && version == "latest"
}

func readRecords(document []byte) ([]record, error) {
	var shape struct {
		Servers []json.RawMessage
		Server  *struct{ Name, Version string }
		Meta    map[string]struct{ Status string } `json:"_meta"`
	}
	if err := json.Unmarshal(document, &shape); err != nil {
		return nil, err
	}
	if shape.Server != nil {
		status := shape.Meta["io.modelcontextprotocol.registry/official"].Status
		return []record{{raw: document, name: shape.Server.Name, version: shape.Server.Version, status: status}}, nil
	}
	if shape.Servers == nil {
		const wrapping = `{"server":%s,"_meta":{"io.modelcontextprotocol.registry/official":{"status":"active"}}}`
		return readRecords(fmt.Appendf(nil, wrapping, document))
	}
	var records []record
	for _, row := range shape.Servers {
		more, err := readRecords(row)
		if err != nil {
			return nil, err
		}
		records = append(records, more...)
	}
	return records, nil
}

func listRecords(w http.ResponseWriter, query url.Values, records []record) {
	search := query.Get("search")
	limit, ok := size(query, "limit", 30)
	if !ok || !only(query, "search version limit cursor") || search != "" && len(strings.TrimSpace(search)) < 3 {
		problem(w, http.StatusUnprocessableEntity, "validation failed")
		return
	}
	afterName, afterVersion, _ := strings.Cut(query.Get("cursor"), ":")
	rows, metadata := []json.RawMessage{}, object{}
	for _, r := range records {
		if cmp.Or(cmp.Compare(r.name, afterName), cmp.Compare(r.version, afterVersion)) <= 0 ||
			!strings.Contains(strings.ToLower(r.name), strings.ToLower(search)) ||
			query.Has("version") && !r.is(query.Get("version")) {
			continue
		}
		// Any full page has a cursor, so the last one may be empty.
		rows = append(rows, r.raw)
		if len(rows) == limit {
			metadata["nextCursor"] = r.name + ":" + r.version
			break
		}
	}
	metadata["count"] = len(rows)
	send(w, http.StatusOK, object{"servers": rows, "metadata": metadata})
}

// Smithery serves these details, and lists those that hold any word of the query. A key that is not empty is demanded.
func Smithery(key string, details ...[]byte) (http.Handler, error) {
	servers := make([]object, len(details))
	for i, detail := range details {
		if err := json.Unmarshal(detail, &servers[i]); err != nil {
			return nil, err
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /servers", func(w http.ResponseWriter, r *http.Request) {
		listServers(w, r.URL.Query(), servers)
	})
	mux.HandleFunc("GET /servers/{name}", func(w http.ResponseWriter, r *http.Request) {
		for i, s := range servers {
			if s["qualifiedName"] == r.PathValue("name") {
				send(w, http.StatusOK, json.RawMessage(details[i]))
				return
			}
		}
		send(w, http.StatusNotFound, object{"error": "Server not found"})
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key != "" && r.Header.Get("Authorization") != "Bearer "+key {
			send(w, http.StatusUnauthorized, object{"error": "Unauthorized"})
			return
		}
		mux.ServeHTTP(w, r)
	}), nil
}

func listServers(w http.ResponseWriter, query url.Values, servers []object) {
	pageSize, ok := size(query, "pageSize", 10)
	if !ok || !only(query, "q pageSize") {
		send(w, http.StatusUnprocessableEntity, object{"error": "Validation failed"})
		return
	}
	rows := []object{}
	for _, s := range servers {
		text := strings.ToLower(fmt.Sprint(s["qualifiedName"], " ", s["description"]))
		words := strings.Fields(strings.ToLower(query.Get("q")))
		isInText := func(word string) bool { return strings.Contains(text, word) }
		if len(words) == 0 || slices.ContainsFunc(words, isInText) {
			row := object{}
			const fields = "qualifiedName displayName description remote verified useCount inactive"
			for _, field := range strings.Fields(fields) {
				row[field] = s[field]
			}
			rows = append(rows, row)
		}
	}
	pagination := object{
		"currentPage": 1, "pageSize": pageSize,
		"totalPages": (len(rows) + pageSize - 1) / pageSize, "totalCount": len(rows),
	}
	send(w, http.StatusOK, object{"servers": rows[:min(len(rows), pageSize)], "pagination": pagination})
}

func size(query url.Values, name string, otherwise int) (int, bool) {
	if !query.Has(name) {
		return otherwise, true
	}
	n, err := strconv.Atoi(query.Get(name))
	return n, err == nil && n >= 1 && n <= 100
}

func only(query url.Values, names string) bool {
	for name := range query {
		if !slices.Contains(strings.Fields(names), name) {
			return false
		}
	}
	return true
}

func problem(w http.ResponseWriter, status int, detail string) {
	send(w, status, object{"title": http.StatusText(status), "status": status, "detail": detail})
}

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
