clients = ["codex", "claude-code"]

server "github" {
  url     = "https://api.githubcopilot.com/mcp/"
  headers = { Authorization = "Bearer ${env.GITHUB_TOKEN}" }
}
