assumed:
- byte-order-mark
- duplicate-name
- field-dropped
- field-misspelt
- file-encoding
- frontmatter-cut
- ignored-by-git
- path-missing
- reference-lost
- restriction-lost
- script-crlf
- script-not-executable
- server-differs
- server-file-missing
- shadowed
- unset-variable
- value-cut

facts:
- id: manifest
  claim: A package needs plugin.json at its top, a JSON object with the spec's $schema and a name. A key of the wrong type rejects the plugin, and an unknown key is reported and ignored (§4.1, §5.2 to §5.4).
  <<: &spec {url: "https://agent-plugins.org/specification", date: 2026-12-25}
  rules: [manifest-missing, invalid-json, field-missing, field-type, field-value, field-unknown]
- id: name
  claim: A plugin's name has 1 to 64 lower-case letters, digits, hyphens and dots, with a letter or digit at each end and no doubled separator (§5.5).
  <<: *spec
  rules: [name-invalid, renamed]
- id: containment
  claim: With links followed, every path of a package must stay under its root, a server's cwd too. The values of args and env are opaque, and are not held to that (§4.1).
  <<: *spec
  rules: [path-outside-plugin, symlink-not-installed]
- id: components
  claim: The format has skills and MCP servers only, at skills/ and mcp.json. Anything else belongs under a client's own namespace (§6.1, §8).
  <<: *spec
  rules: [component-unsupported, component-dropped, becomes-skill, file-not-read]
- id: skill-places
  claim: A skill is a direct child of skills/ with a file named exactly SKILL.md. Deeper folders are not searched, and a skill that breaks the Agent Skills spec is skipped (§7.1).
  <<: *spec
  rules: [skill-misplaced, wrong-case]
- id: server-shape
  claim: mcp.json has exactly $schema and mcpServers. Each server has a type of stdio, streamable-http or sse and only the keys of that type, or it is skipped (§7.2.1).
  <<: *spec
  rules: [server-shape, server-type, field-unknown]
  dialect: [mcp:shape, mcp:types]
- id: server-command
  claim: A server's command is one word, either a bare name or a path that starts with ./. Its folder is the plugin's unless cwd, in one of three fixed forms, says otherwise (§7.2.1).
  <<: *spec
  rules: [server-command, relative-path]
  dialect: [mcp:cwd]
- id: server-variables
  claim: Only ${PLUGIN_ROOT} and ${PLUGIN_DATA} are expanded, and only in args, env and cwd. Neither env nor headers may hold a secret (§7.2.1, §9.2).
  <<: *spec
  rules: [unexpanded-variable, variable-lost, literal-secret, server-unsupported]
  dialect: [mcp:variables]
- id: server-url
  claim: A server's URL is absolute, with a host and without user or fragment, and uses plain http only for loopback. Headers must be valid in HTTP, and their names must differ in more than case (§7.2.1).
  <<: *spec
  rules: [server-url, duplicate-key]
  dialect: [mcp:remote]
- id: install
  claim: The spec defines no marketplace and no install command. Each client loads a package from a folder in its own way (§11.1).
  <<: *spec
  rules: [remote-source-dropped]
  dialect: [install]
- id: skill-format
  claim: By the Agent Skills spec, a skill is a folder with a SKILL.md, which is YAML frontmatter and then Markdown.
  <<: &skills {url: "https://agentskills.io/specification", date: 2026-12-25}
  rules: [frontmatter-missing, frontmatter-fence, frontmatter-yaml, skill-file-missing]
- id: skill-name
  claim: A skill's name is required, has 1 to 64 lower-case letters, digits and single hyphens, and equals the name of its folder.
  <<: *skills
  rules: [name-invalid, name-mismatch, field-missing]
- id: skill-description
  claim: A skill's description is required, and has 1 to 1024 characters.
  <<: *skills
  rules: [description-missing, description-too-long, description-shortened]
- id: skill-fields
  claim: The optional keys of a skill are license, compatibility (up to 500 characters), metadata (strings) and allowed-tools (one string). None keeps a skill from the model.
  <<: *skills
  rules: [field-type, field-value, manual-only-lost]
- id: skill-references
  claim: A skill points at its own files by paths relative to its folder. The spec defines no variables.
  <<: *skills
  rules: [dead-link, variable-lost]
