clients = ["codex", "claude-code", "gemini"]

server "fetch" {
  command = "uvx"
  args    = ["mcp-server-fetch"]
}

server "github" {
  url     = "https://api.githubcopilot.com/mcp/"
  headers = { Authorization = "Bearer ${env.GITHUB_TOKEN}" }
}
