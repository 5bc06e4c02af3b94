package packages

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

// resolveImage asks for the digest of the index, which holds for every platform.
func resolveImage(ctx context.Context, r *runner) (Resolved, error) {
	image := r.job.Line.Packages[0]
	if err := checkNotBuiltHere(ctx, r, image); err != nil {
		return Resolved{}, err
	}
	digest, err := publishedDigest(ctx, r, image.Written())
	if err != nil {
		return Resolved{}, err
	}
	tree, err := lockfile.NewTree(r.job.Request(), lockfile.Resolution{Image: digest})
	return Resolved{Tree: tree}, err
}

func publishedDigest(ctx context.Context, r *runner, image string) (string, error) {
	const format = "{{json .Manifest.Digest}}"
	output, err := r.run(ctx, "docker", "buildx", "imagetools", "inspect", image, "--format", format)
	if failedWith(err, "unknown flag: --format", "unknown command", "is not a docker command") {
		return "", withHint(errors.New("docker has no buildx plugin"), "install it, or set lock = false on the server")
	}
	if err != nil {
		return "", err
	}
	var digest string
	if err := json.Unmarshal(output, &digest); err != nil {
		return "", fmt.Errorf("docker gave no digest: %w", err)
	}
	return digest, nil
}

// checkNotBuiltHere keeps an image of the person's own from being taken for a published one of its name.
func checkNotBuiltHere(ctx context.Context, r *runner, image launcher.Package) error {
	engine, _, _ := strings.Cut(string(r.job.Line.Tool), " ")
	const format = "{{range .RepoDigests}}{{println .}}{{end}}"
	output, err := r.run(ctx, engine, "image", "inspect", image.Written(), "--format", format)
	_, answered := errors.AsType[toolFailure](err)
	switch {
	case failedWith(err, "no such image"), err != nil && namesItsRegistry(image):
		return nil
	case answered:
		unknown := errors.New("docker's engine does not answer, so the image could be one that was built here")
		return withHint(unknown, "start the engine, or write docker.io/%s if it is Docker Hub's", image.Written())
	case err != nil:
		return err
	}
	// Some engines give their own builds a digest too, so only the registry can vouch for one.
	for _, known := range strings.Fields(string(output)) {
		local, err := launcher.Parse(launcher.Image, known)
		if err != nil || local.Name != image.Name {
			continue
		}
		_, err = publishedDigest(ctx, r, known)
		if !failedWith(err, "not found", "does not exist") {
			return err
		}
	}
	return LeftAlone{Reason: "its image on this machine is not one that its registry has, as after a build here"}
}

// namesItsRegistry reports whether an image is written with a host, and so does not go to Docker Hub by default.
func namesItsRegistry(image launcher.Package) bool {
	registry, _ := image.Registry()
	return registry != "" || strings.HasPrefix(image.Written(), "docker.io/")
}

// failedWith reports whether a tool has failed with one of these phrases, which are in lower case.
func failedWith(err error, phrases ...string) bool {
	failure, _ := errors.AsType[toolFailure](err)
	stderr := strings.ToLower(failure.stderr)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(stderr, phrase) })
}
