// Package realclients checks what really reaches a server through each client that runs signed out.
//
// Its tests need Linux on x86-64, and run only with the build tag realclients:
//
//	go test -tags realclients -timeout 60m ./cmd/mcpsw/realclients
//	go test -tags realclients ./cmd/mcpsw/realclients -run TestWithBridge -clients kilo,zed
//
// They also need user namespaces, git and micromamba. Zed needs Debian's xvfb and mesa-vulkan-drivers, VS Code needs
// chromium, and the tests of signing in need chromium and iproute2. A run installs Node and the selected clients from
// conda-forge and npm into $MCPSW_CLIENT_CACHE, or else ~/.cache/mcpsw-clients. All of them take about 9 GB.
// CI vets and lints this package, and does not run it.
//
// A test calls eachClient, and in it declares servers, applies them, starts the client and looks at what
// arrived. TestSlowCallOutlastsStartupTimeout is a short example.
package realclients
