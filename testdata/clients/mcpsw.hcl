bridge     = true
mcpsw_path = "mcpsw"

secret "key" { command = ["pass", "show", "key"] }

server "notes" {
  command         = "uvx"
  args            = ["notes", "first"]
  env             = { MODE = "ro" }
  startup_timeout = "20s"
  tool_timeout    = "1m"
}

server "awkward" {
  command = "run"
  args    = ["a$b", "$${HOME}", "{env:X}", "$(id)", "`id`", "~/x", "", "naïve \"quoted\""]
  env     = { PYTHONPATH = "/lib", KEY = secret.key }
  cwd     = "/a dir"
}

server "off" {
  command = "run"
  enabled = false
}

server "filtered" {
  command     = "run"
  allow_tools = ["read", "write"]
  deny_tools  = ["write"]
}

server "wiki" {
  url     = "https://wiki.example.com/mcp"
  headers = { X-Team = "docs" }
}

server "feed" {
  type = "sse"
  url  = "https://feed.example.com/sse"
}
