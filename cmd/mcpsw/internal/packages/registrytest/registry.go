// Package registrytest is a package registry for tests.
package registrytest

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lists"
)

// Release is one version of a package. Its command, named after it, is a small server: see server.js.
type Release struct {
	Kind          launcher.Kind
	Name, Version string
	Published     time.Time
	// Tag is npm's. It defaults to latest.
	Tag string
	// Dependencies are requirements, such as zod@^3 or httpx>=1.
	Dependencies []string
	// Tools are the server's, each as NAME or NAME:DESCRIPTION.
	Tools []string
	// Script is an npm package's postinstall. With any, a Python package comes only as source.
	Script string
	// Only limits an npm package to a system, and a Python package to a range of Python versions.
	Only string
	// Files are added to the archive. One named server.js replaces the server.
	Files map[string]string
}

// Registry serves npm below /npm/, uv below /simple/ and docker below /v2/. The zero value is ready.
type Registry struct {
	mutex    sync.Mutex
	releases []*archived
	// down drops every connection, and undated leaves out the dates.
	down, undated bool
	downloads     int
}

type archived struct {
	Release
	file string
	data []byte
}

// Publish adds a release.
func (r *Registry) Publish(release Release) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	file, data := release.archive()
	r.releases = append(r.releases, &archived{Release: release, file: file, data: data})
}

// Alter replaces the archives of a package, and their hashes with them, as someone who controls the registry would.
func (r *Registry) Alter(name string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, release := range r.releases {
		if release.Name == name {
			release.Tools = append(release.Tools, "altered")
			_, release.data = release.archive()
		}
	}
}

// SetDown makes the registry unreachable, or reachable again.
func (r *Registry) SetDown(down bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.down = down
}

// DropDates makes the registry one that gives no dates.
func (r *Registry) DropDates() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.undated = true
}

// Downloads counts the archives that were fetched since the last call.
func (r *Registry) Downloads() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	downloads := r.downloads
	r.downloads = 0
	return downloads
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.down {
		panic(http.ErrAbortHandler)
	}
	area, name, _ := strings.Cut(strings.Trim(request.URL.Path, "/"), "/")
	releases := lists.Drop(r.releases, func(a *archived) bool {
		switch area {
		case "npm":
			return a.Kind != launcher.NPM || a.Name != name
		case "simple":
			return a.Kind != launcher.PyPI || a.Name != name
		case "v2":
			return a.Kind != launcher.Image || !slices.Contains(a.references(), name)
		default:
			return a.file != path.Base(name)
		}
	})
	files := "http://" + request.Host + "/files/"
	switch {
	case len(releases) == 0:
		http.NotFound(w, request)
	case area == "v2":
		index := releases[len(releases)-1]
		w.Header().Set("Content-Type", indexType)
		w.Header().Set("Content-Length", strconv.Itoa(len(index.data)))
		w.Header().Set("Docker-Content-Digest", index.digest())
		_, _ = w.Write(index.data)
	case area == "npm":
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(r.packument(releases, files))
	case area == "simple":
		w.Header().Set("Content-Type", "application/vnd.pypi.simple.v1+json")
		_ = json.NewEncoder(w).Encode(r.project(releases, files))
	default:
		if request.Method == http.MethodGet {
			r.downloads++
		}
		_, _ = w.Write(releases[0].data)
	}
}

func (a *archived) digest() string { return fmt.Sprintf("sha256:%x", sha256.Sum256(a.data)) }

// references are the paths of an image's index: by its tag, which is its Version, and by its digest.
func (a *archived) references() []string {
	return []string{a.Name + "/manifests/" + a.Version, a.Name + "/manifests/" + a.digest()}
}

type object = map[string]any

func (r *Registry) packument(releases []*archived, files string) object {
	versions, tags, dates := object{}, object{}, object{}
	for _, release := range releases {
		hash := sha512.Sum512(release.data)
		version := release.packageJSON()
		version["hasInstallScript"] = release.Script != ""
		version["dist"] = object{
			"tarball":   files + release.file,
			"integrity": "sha512-" + base64.StdEncoding.EncodeToString(hash[:]),
		}
		versions[release.Version] = version
		dates[release.Version] = release.Published.UTC()
		if release.Tag == "" {
			tags["latest"] = release.Version
		} else {
			tags[release.Tag] = release.Version
		}
	}
	packument := object{"name": releases[0].Name, "versions": versions, "dist-tags": tags}
	if !r.undated {
		packument["time"] = dates
	}
	return packument
}

func (r *Registry) project(releases []*archived, files string) object {
	var list []object
	for _, release := range releases {
		file := object{
			"filename": release.file,
			"url":      files + release.file,
			"hashes":   object{"sha256": fmt.Sprintf("%x", sha256.Sum256(release.data))},
		}
		if release.Only != "" {
			file["requires-python"] = release.Only
		}
		if !r.undated {
			file["upload-time"] = release.Published.UTC()
		}
		list = append(list, file)
	}
	return object{"meta": object{"api-version": "1.1"}, "name": releases[0].Name, "files": list}
}
