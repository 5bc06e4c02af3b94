package credential

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/mcpsw/mcpsw/manifest/seeded"
)

// marked splits a text with «credentials» into the plain text and the masked one.
func marked(text string) (plain, masked string) {
	for {
		before, rest, found := strings.Cut(text, "«")
		if !found {
			return plain + text, masked + text
		}
		secret, after, _ := strings.Cut(rest, "»")
		plain, masked, text = plain+before+secret, masked+before+Hidden, after
	}
}

func TestMask(t *testing.T) {
	for _, c := range [][2]string{
		{"API_KEY", "«abc»"}, {"x-api-key", "«REDACTED»"}, {"PGPASSWORD", "«1234»"}, {"clientSecret", "«two words»"},
		{"TOKEN_GITHUB", "«abc»"}, {"--token", "«abc»"}, {"Cookie", "«a=b; c=d»"},
		{"AWS_SECRET_ACCESS_KEY", "«/JalrXUtnFEMI7K7MDENG/bPxRfiCY3x4mPl3K3Yq»"},
		{"Authorization", "Bearer «abc»"}, {"Authorization", "Token «abc»"}, {"X-Other", "Bearer «abc»"},
		{"Authorization", "Bearer ${TOKEN}"}, {"Authorization", "Token {env:T}"}, {"API_KEY", "$API_KEY"}, {"API_KEY", "%KEY%"}, {"API_KEY", ""},
		{"--env", "T=@[secret:k]"}, {"--env", "TOKEN=@[env:T]"}, {"--header", "Authorization: Bearer @[secret:k]"},
		{"API_KEY", "${API_KEY:-«abc»}"}, {"API_KEY", "${API_KEY:-}"}, {"API_KEY", "${API_KEY:?is required}"},
		{"MAX_TOKENS", "many"}, {"TOKEN_FILE", "token.txt"}, {"AUTH_MODE", "device"}, {"bearer_token_env_var", "GH"},
		{"GOOGLE_APPLICATION_CREDENTIALS", "/etc/key.json"}, {"SSH_KEY", `C:\keys\id`}, {"USE_AUTH", "true"}, {"TOKENS", "4096"},
		{"GITHUB_TOKEN", "ghcr.io/github/github-mcp-server"}, {"EXA_API_KEY", "-e"}, {"--auth", "--verbose"}, {"KEYRING_BACKEND", "file"},
		{"", "--api-key=«abc»"}, {"-e", "DB_PASSWORD=«a b;c»"}, {"", `API_KEY="«your-api-key»"`}, {"-e", "DEBUG=1"},
		{"--header", "Authorization: Bearer «abc»"}, {"--header", "Authorization:${AUTH}"}, {"--header", "X-Api-Key:«abc»"},
		{"-c", "exec server --token «abc» --port 1"}, {"-c", "cd x && TOKEN=«abc» server"},
		{"", "postgres://me:«p@ss»@db:5432/app"}, {"", "postgres://me:${PW}@db/app"}, {"", "https://«3f9a1c7e5b2d4f6a8c0e»@o1.example/2"},
		{"", "https://x.example/mcp?key=«abc»&profile=me&access_token=«d»"},
		{"", "https://x.example/s/«Zk3mQ9vT2xLp7RbN4w»/mcp"}, {"", "https://x.example/«123e4567-e89b-12d3-a456-426614174000»/sse"},
		{"", "https://api.example/v1/mcp-server-everything/sse"},
		{"", "Server=db;User Id=me;Password=«a b»;Encrypt=true"},
		{"--config", `{"apiKey":"«a\"b»","region":"eu"}`}, {"HEADERS", `{"Authorization": "Bearer «abc»", "V": "1"}`},
		{"", "«ghp_aaaaaaaaaaaaaaaaaaaa»"}, {"X", "«sk-0000000000000000»"}, {"", "«AKIAIOSFODNN7EXAMPLE»"}, {"", "«eyJhbGciOiJub25lIn0.e30.abc»"},
		{"", "«-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----»\n"},
		{"", "«q7Zp2Lm9Xc4Vb8Nw1Kd5Rt3Y»"}, {"X", "«9f86d081884c7d659a2feaa0c55ad015»"}, {"X", "«q7Zp2Lm9Xc4V/8Nw1Kd5Rt3Y+q7Zp2Lm9Xc4Vb8N==»"},
		{"TEAM_ID", "9f86d081884c7d659a2feaa0c55ad015"}, {"", "--project-id=9f86d081884c7d659a2feaa0c55ad015"},
		{"", "@modelcontextprotocol/server-sequential-thinking@2025.7.1"}, {"", "awslabs.aws-documentation-mcp-server@latest"},
		{"", "claude-3-5-sonnet-20241022"}, {"", "sk-learn-mcp-server-tools"}, {"", "example/mcp-auth:latest"},
		{"", "img@sha256:9f86d081884c7d659a2feaa0c55ad0159f86d081884c7d659a2feaa0c55ad015"},
		{"", "git+https://github.com/a/b@9f86d081884c7d659a2feaa0c55ad0159f86d081"},
		{"", "/nix/store/9f86d081884c7d659a2feaa0c55ad015-node/bin/node"}, {"", `C:\Users\me\1cb4becc994cbb021cb4becc\bin`},
		{"", "Use a bearer token here"},
		{"", "postgres://me:«ab/c+d»@db/app"}, {"", "https://me:«it's»@x.example/"}, {"DSN", "me:«a:b»@tcp(db:3306)/app"}, {"DSN", "me:${PW}@tcp(db)/app"},
		{"", "http://localhost:3000/@me/mcp"}, {"", "http://localhost:${PORT}/@me"}, {"", "file://C:/npm/@scope/x"}, {"", "http://[::1]:80/@me"},
		{"DB_PASS", "«/Xy7k»"}, {"PWD", "/app"}, {"APP_SECRET", "«123456»"}, {"TOKEN_REFRESH", "3600"}, {"AUTH", "1"}, {"--auth", "interactive"},
		{"--db-password", "«ab/cd1»"}, {"PGPASSWORD", "mcp/postgres"}, {"", "https://x.example/?key=«<your key>»&a=b"},
		{"-u", "bob:«pw»"}, {"-u", "bob:«123456»"}, {"-u", "localhost:8080"},
		{"", "--user=bob:«p:w»"}, {"-c", "curl -u 'bob:«pw»' x"}, {"--user", "1000:1000"}, {"-u", "node:node"}, {"-u", "bob"},
		{"--user", "$(id -u):$(id -g)"}, {"-u", "bob:${PW}"}, {"-u", "https://x.example"}, {"-u", `C:\server.py`}, {"GITHUBPAT", "«abc»"}, {"COMPAT", "abc"},
		{"DSN", "scott/«tiger»@db:1521/orcl"}, {"", "jdbc:oracle:thin:scott/«ti@ger»@//db/orcl"}, {"", "scott/${PW}@db:1521"}, {"", "owner/repo@v1"},
		{"OPENAIKEY", "«abc»"}, {"PUBLICKEY", "abc"}, {"VALKEY_DB", "main"}, {"DBPASS", "«abc»"}, {"WALLET_MNEMONIC", "«a b c»"}, {"SEED_PHRASE", "«a b»"},
	} {
		if plain, want := marked(c[1]); Mask(c[0], plain) != want {
			t.Errorf("Mask(%q, %q) = %q, want %q", c[0], plain, Mask(c[0], plain), want)
		}
	}
}

func TestMaskLine(t *testing.T) {
	for _, line := range []string{
		`  env = { API_KEY = "«abc»", TOKEN = secret.t, B = "x" }`,
		`  args = ["--token", "«abc»", "--port", "1"]`,
		`  args = ["{\"apiKey\":\"«abc»\"}"]`,
		`  headers = { Authorization = "Bearer ${env.T}" }`,
		`secret "linear" { file = "~/x" }`,
		`  args = ["-u", "bob:«pw»", "-u", "bob"]`,
		`TOKEN=«abc» is wrong`,
		`error: invalid token: expired`,
		`sent Authorization: Bearer «abc.def» to https://me:«pw»@x.example/`,
	} {
		if plain, want := marked(line); MaskLine(plain) != want {
			t.Errorf("MaskLine(%q) = %q, want %q", plain, MaskLine(plain), want)
		}
	}
}

func TestSpansAreOrderedAndInside(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"token", "--key", "=", ":", " ", `"`, `\`, "'", "://", "@", "/", "?", ";", ",", "-", "Bearer ", "a",
		"q7Zp2Lm9Xc4Vb8Nw1Kd5Rt3Y", "-----BEGIN", " PRIVATE KEY-----", "é", "%", "$", "${", ":-", "}", "@tcp(", "-u", ":15", "<", ">"})
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			text := strings.Join(rapid.SliceOfN(pieces, 0, 10).Draw(t, "text"), "")
			MaskLine(text)
			done := 0
			for _, span := range Find(pieces.Draw(t, "name"), text) {
				if span.Start < done || span.End <= span.Start || span.End > len(text) {
					t.Fatalf("%q: bad span %v", text, span)
				}
				done = span.End
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for b.Loop() {
		Find("-y", "@modelcontextprotocol/server-filesystem")
	}
}
