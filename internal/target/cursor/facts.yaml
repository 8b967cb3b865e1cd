assumed:
- becomes-skill
- byte-order-mark
- description-shortened
- description-too-long
- duplicate-key
- duplicate-name
- field-ignored
- field-misspelt
- field-type
- field-value
- file-encoding
- frontmatter-cut
- frontmatter-fence
- hook-command
- ignored-by-git
- invalid-json
- manual-only-lost
- marketplace-empty
- marketplace-missing
- package-not-installed
- path-invalid
- path-missing
- path-outside-plugin
- reference-lost
- script-crlf
- script-missing
- script-not-executable
- server-command
- server-differs
- server-file-missing
- server-url
- source-missing
- symlink-not-installed
- tool-withheld
- unquoted-variable
- unset-variable
- value-cut
- windows-interpreter
- wrong-case

facts:
- id: install
  claim: Cursor has no install command. A team imports a repository's URL as a marketplace in the dashboard.
  url: https://cursor.com/docs/plugins
  date: 2026-10-21
  dialect: [install]

- id: manifest
  claim: Cursor's schema for .cursor-plugin/plugin.json is closed, and needs a name of lower-case letters, digits, dots and hyphens.
  url: https://github.com/cursor/plugins/tree/195d9359bdc2890f83745df69927528ad4538406/schemas
  date: 2026-12-25
  rules: [field-missing, field-unknown, field-dropped, name-invalid, renamed]

- id: marketplace
  claim: A marketplace has a name and up to 500 entries, each with a name and a source. The docs also ask for an owner, and the manifest wins where it and its entry differ.
  url: https://cursor.com/docs/reference/plugins
  date: 2026-12-25
  rules: [catalogue-demand, name-mismatch, version-mismatch, field-missing]

- id: places
  claim: Skills are at skills/*/SKILL.md, beside rules/, agents/, commands/, hooks/hooks.json and mcp.json. A path or glob in the manifest replaces the default place.
  url: https://cursor.com/docs/reference/plugins
  date: 2026-12-25
  rules: [skill-misplaced, file-not-read, shadowed, component-unsupported, component-dropped]

- id: frontmatter
  claim: Skills and agents have YAML frontmatter with a name and a description. A rule's has description, alwaysApply and globs.
  url: https://cursor.com/docs/reference/plugins
  date: 2026-12-25
  rules: [frontmatter-missing, frontmatter-yaml, description-missing]

- id: packages
  claim: Cursor also loads an Agent Plugins package, with its skills and MCP servers.
  url: https://cursor.com/docs/reference/plugins
  date: 2026-12-25
  rules: [manifest-missing]

- id: hook-shape
  claim: A hooks file has version 1 and a flat list of handlers for each event. A handler is a command or a prompt, with a matcher and a timeout in seconds.
  url: https://cursor.com/docs/hooks
  date: 2026-12-25
  rules: [hook-shape, hook-type, hook-timeout]
  dialect: [hook:shape, hook:timeout]

- id: hook-events
  claim: Cursor's events are camelCase, and include some that are about one tool.
  url: https://cursor.com/docs/hooks
  date: 2026-12-25
  rules: [hook-event]
  dialect: [event:sessionStart, event:sessionEnd, event:beforeSubmitPrompt, event:preToolUse, event:postToolUse, event:postToolUseFailure, event:stop, event:subagentStart, event:subagentStop, event:preCompact, event:beforeShellExecution, event:afterShellExecution, event:beforeMCPExecution, event:afterMCPExecution, event:beforeReadFile, event:afterFileEdit, event:afterAgentResponse, event:afterAgentThought, event:beforeTabFileRead, event:afterTabFileEdit, event:workspaceOpen]

- id: hook-tools
  claim: To a matcher, Bash is Shell and Edit is Write. Read, Grep and Task keep their names. Exit 2 blocks a call.
  url: https://cursor.com/docs/reference/third-party-hooks
  date: 2026-12-25
  rules: [hook-matcher, hook-differs]
  dialect: [hook:matcher, hook:blocking, tool:Shell, tool:Read, tool:Write, tool:Grep, tool:Task]

- id: hook-root
  claim: In the editor, a plugin's hook is reported not to start in the plugin. It reaches its script through ${CURSOR_PLUGIN_ROOT}.
  url: https://github.com/cursor/plugins/pull/315
  date: 2026-12-25
  rules: [relative-path]
  dialect: [hook:root]

- id: hook-start-output
  claim: A start hook can give the model additional_context, and has no message for the user.
  url: https://cursor.com/docs/hooks
  date: 2026-12-25
  rules: [hook-differs]
  dialect: [hook:start]

- id: hook-answers
  claim: "preToolUse takes permission, agent_message and updated_input, and does not enforce ask. postToolUse takes additional_context, stop takes followup_message, and beforeSubmitPrompt only continue and user_message. The matcher of beforeShellExecution is tested against the command."
  url: https://cursor.com/docs/hooks
  date: 2026-12-25
  rules: [hook-differs]

- id: hook-loader
  claim: "Beyond what the page says, the loader in @cursor/sdk 1.5.3 was read and not run. There a plugin's hook starts in the plugin, except at stop and subagentStop. Plain output from preToolUse denies the call, WebFetch and WebSearch can be matched, a prompt hook is skipped, and one unknown event voids the file."
  url: https://cursor.com/docs/hooks
  date: 2026-12-25
  rules: [hook-differs, hook-event, hook-output, hook-type]
  dialect: [tool:WebFetch, tool:WebSearch]

- id: sdk-places
  claim: "Beyond what the page says, the loader in @cursor/sdk 1.5.3, read and not run, also loads .mcp.json and hooks in Claude Code's shape. It does not expand a glob in a manifest's paths."
  url: https://cursor.com/docs/reference/plugins
  date: 2026-12-25
  rules: [file-not-read, hook-shape]

- id: sdk-read-only
  claim: "Beyond what the page says, the loader in @cursor/sdk 1.5.3, read and not run, makes an agent read-only for permissionMode: readonly. Cursor's own plugins write readonly: true."
  url: https://cursor.com/docs/reference/plugins
  date: 2026-12-25
  rules: [restriction-lost]

- id: sdk-sources
  claim: "Beyond what the page says, the loader in @cursor/sdk 1.5.3, read and not run, takes a marketplace source that is a string for a local path, though the schema allows a URL. Its github and git-subdir objects take ref and sha."
  url: https://cursor.com/docs/reference/plugins
  date: 2026-12-25
  rules: [source-invalid, remote-source-dropped]

- id: sdk-variables
  claim: "Beyond what the page says, the loader in @cursor/sdk 1.5.3, read and not run, expands ${env:NAME} and ${NAME:-default} in a server. Users report that a bare ${NAME} fails unless the manifest declares it."
  url: https://cursor.com/docs/reference/plugins
  date: 2026-12-25
  rules: [unexpanded-variable]
  dialect: [mcp:variables]

- id: server-variables
  claim: "${CURSOR_PLUGIN_ROOT} and ${CLAUDE_PLUGIN_ROOT} expand in a server's command, args, env and cwd. ${PLUGIN_ROOT} does not, and there is no data variable."
  url: https://cursor.com/docs/reference/plugins#mcp-servers
  date: 2026-10-21
  rules: [unexpanded-variable, variable-lost, server-unsupported]
  dialect: [mcp:variables, mcp:cwd]

- id: server-shape
  claim: A server's transport follows from its command or url, so it needs no type.
  url: https://cursor.com/docs/reference/plugins#mcp-servers
  date: 2026-10-21
  rules: [server-shape, server-type]
  dialect: [mcp:shape, mcp:types, mcp:remote]
