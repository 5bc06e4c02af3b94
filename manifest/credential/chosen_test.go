package credential

import (
	"strings"
	"testing"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// maskWords masks a command line whose words hold no space.
func maskWords(line string, level Level) string {
	words := spec.Literals(strings.Fields(line)...)
	var masked []string
	for site, text := range (spec.Server{Command: words[0], Args: words[1:]}).Texts() {
		masked = append(masked, Mask(site, text, level))
	}
	return strings.Join(masked, " ")
}

func TestAChosenPasswordIsKnownByItsPlace(t *testing.T) {
	for _, line := range []string{
		"srv localhost 3306 ann «%s» shop",
		"srv db.example.com ann «%s»",
		"srv bolt://localhost:7687 neo4j «%s»",
		"srv ann@example.com «%s»",
		"srv admin «%s»",
		"srv password «%s»",
		"srv --user ann «%s»",
		"srv -u ann -p «%s»",
		"srv -h cache -a «%s»",
		"srv /p:«%s»",
		"srv -Usa -P«%s»",
		"sshpass -p «%s» ssh box",
		"srv --community «%s»",
		"srv --Db:Password «%s»",
		"srv «root:%s»",
		"srv «scott/%s»",
		"srv «app:%s@db»",
		"srv «hr/%s@orcl»",
		"srv «db:5432:shop:app:%s»",
		"srv --account «ann:%s»",
		"srv redis://«%s»@cache",
		"srv «https://example.com/key/%s/sse»",
		"srv jdbc:teradata://db/USER=app,PASSWORD=«%s»",
	} {
		for _, password := range []string{"tiger", "Marmalade", "blue-moon", "blue_moon", "Falcon@12", "otter.77"} {
			plain, want := marked(strings.Replace(line, "%s", password, 1))
			if got := maskWords(plain, Possible); got != want {
				t.Errorf("%s is masked as %s, want %s", plain, got, want)
			}
		}
	}
	checkMasks(t, Possible, [][2]string{
		{"ADMINPW", "«tiger»"},
		{"DOOR_CODE", "«4711»"},
		{"DB_ARGS", "«-u root -p tiger»"},
		{"-c", "«srv localhost root tiger»"},
		{"-Command", "$env:DB_PASS='«tiger»'; srv"},
		{"COUNTRY_CODE", "de"},
		{"OAUTH_SCOPES", "admin:org"},
		{"CACHE_BYPASS", "never"},
	})
}

func TestWordsInOtherPlacesStay(t *testing.T) {
	for _, line := range []string{
		"npx -y -p left-pad pad serve",
		"ssh -l root -p 2222 box.example.com uvx server",
		"ssh root@10.0.0.4 docker run -i files",
		"ssh -L 127.0.0.1:8080:localhost:80 box",
		"docker run --rm -i --user node mcp/files /data",
		"docker run -u root -p 8080:80 -i postgres:16",
		"docker exec -u root -w /app web server",
		"python -u server.py serve stdio",
		"node dist/index.js serve books",
		"npx mcp-remote https://example.com/mcp 3334 --transport http-only",
		"deno run npm:files@latest owner/repo@main",
		"toolbox --prebuilt postgres --stdio",
		"srv admin --port 80",
		"pass show key",
		"bw get password github",
		"secret-tool lookup token github",
	} {
		if got := maskWords(line, Possible); got != line {
			t.Errorf("%s is masked as %s", line, got)
		}
	}
}
