# One manifest for a work Mac, a Linux box and a Windows laptop.

clients        = ["codex", "claude-code", "gemini", "cursor", "claude-desktop"]
only_installed = true # each machine gets the clients that it has
bridge         = true # Claude Desktop has no remote servers, and Claude Code no tool filters

variable "code" {
  description = "Where this machine keeps its repositories"
  default     = os == "windows" ? "${home}/source/repos" : "${home}/src"
}

locals {
  work_mac = os == "darwin"
}

# A second Claude account, started with CLAUDE_CONFIG_DIR=~/.claude-work.
client "claude-work" {
  like = "claude-code"
  path = "~/.claude-work/.claude.json"
  when = local.work_mac
}

secret "github" { command = ["gh", "auth", "token"] }
secret "linear" { command = ["op", "read", "op://work/linear/token"] }

server "files" {
  command = "npx"
  args    = ["-y", "@modelcontextprotocol/server-filesystem", var.code]
}

server "github" {
  url        = "https://api.githubcopilot.com/mcp/"
  headers    = { Authorization = "Bearer ${secret.github}" }
  deny_tools = ["delete_file"]
}

server "linear" {
  command = "linear-mcp"
  env     = { LINEAR_API_KEY = secret.linear }
  clients = ["claude-work", "cursor"]
  when    = local.work_mac
}

# Off until `mcpsw use data --apply`.
server "postgres" {
  command  = "uvx"
  args     = ["postgres-mcp", "--access-mode=restricted"]
  env      = { DATABASE_URI = "postgresql://localhost/dev" }
  profiles = ["data"]
  when     = os == "linux"
}
