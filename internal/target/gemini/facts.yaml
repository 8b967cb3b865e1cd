assumed:
- becomes-skill
- component-dropped
- component-unsupported
- dead-link
- description-shortened
- duplicate-name
- field-dropped
- field-type
- frontmatter-cut
- literal-secret
- package-not-installed
- path-invalid
- path-missing
- path-outside-plugin
- server-command
- server-differs
- server-unsupported
- server-url
- shadowed
- tool-withheld
- unset-variable
- windows-interpreter

facts:
- id: install
  claim: gemini extensions install takes a folder or a git address with gemini-extension.json at its top. There is no marketplace.
  measured: true
  date: 2026-12-25
  rules: [manifest-missing, remote-source-dropped]
  dialect: [install]
  trial:
    expect:
      plugin: loaded

- id: skill-fence
  claim: A skill whose opening --- is not on the first line, or that has no frontmatter, is dropped.
  measured: true
  date: 2026-12-25
  rules: [frontmatter-fence, frontmatter-missing]
  trial:
    files:
      skills/late/SKILL.md: "\n---\nname: late\ndescription: Text.\n---\nBody.\n"
      skills/bare/SKILL.md: "Body.\n"
    expect:
      skill late: absent
      skill bare: absent

- id: skill-bom
  claim: A byte order mark before a skill's frontmatter does no harm.
  measured: true
  date: 2026-12-25
  rules: [byte-order-mark]
  trial:
    files:
      skills/bom/SKILL.md: "\uFEFF---\nname: bom\ndescription: Text.\n---\nBody.\n"
    expect:
      skill bom: "listed: Text."

- id: skill-comment
  claim: "An unquoted description is cut at a space and #, with no message."
  measured: true
  date: 2026-12-25
  rules: [value-cut]
  trial:
    files:
      skills/hash/SKILL.md: "---\nname: hash\ndescription: Fix issue #12 now\n---\nBody.\n"
    expect:
      skill hash: "listed: Fix issue"

- id: skill-yaml
  claim: Where a skill's YAML is invalid, a line scanner finds its name and description.
  measured: true
  date: 2026-12-25
  rules: [frontmatter-yaml]
  trial:
    files:
      skills/colon/SKILL.md: "---\nname: colon\ndescription: Use when: asked\n---\nBody.\n"
      skills/wrapped/SKILL.md: "---\nname: wrapped\ndescription: Use\n  when: asked\n---\nBody.\n"
    expect:
      skill colon: "listed: Use when: asked"
      skill wrapped: "listed: Use when: asked"

- id: skill-repeated-key
  claim: Of a repeated description in a skill, the last wins.
  measured: true
  date: 2026-12-25
  rules: [duplicate-key]
  trial:
    files:
      skills/twice/SKILL.md: "---\nname: twice\ndescription: First.\ndescription: Text.\n---\nBody.\n"
    expect:
      skill twice: "listed: Text."

- id: skill-file-name
  claim: A skill's file must be named SKILL.md in exactly that letter case.
  measured: true
  date: 2026-12-25
  rules: [wrong-case, skill-file-missing]
  trial:
    files:
      skills/lower/skill.md: "---\nname: lower\ndescription: Text.\n---\nBody.\n"
    expect:
      skill lower: absent

- id: skill-unknown-key
  claim: A key that the client does not know, such as a misspelt switch, is ignored with no message.
  measured: true
  date: 2026-12-25
  rules: [field-misspelt]
  trial:
    files:
      skills/misspelt/SKILL.md: "---\nname: misspelt\ndescription: Text.\ndisable_model_invocation: true\n---\nBody.\n"
    expect:
      skill misspelt: "listed: Text."

- id: git-install
  claim: An install from git has only what is committed, and a link that leaves the repository leads nowhere.
  measured: true
  date: 2026-12-25
  rules: [ignored-by-git, symlink-leaves-source, symlink-not-installed]
  trial:
    files:
      skills/ignored/SKILL.md: "---\nname: ignored\ndescription: Text.\n---\nBody.\n"
      .gitignore: "skills/ignored/\n"
    expect:
      skill ignored: absent

- id: hook-scripts
  claim: A hook's command goes to a shell, so a script that is missing, is not executable or has CRLF line endings fails, and a path with a space needs quotes.
  measured: true
  date: 2026-12-25
  rules: [script-missing, script-not-executable, script-crlf, unquoted-variable, hook-command]
  dialect: [hook:root]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "\"${extensionPath}/good.sh\""}]}, {"hooks": [{"type": "command", "command": "\"${extensionPath}/plain.sh\""}]}, {"hooks": [{"type": "command", "command": "\"${extensionPath}/crlf.sh\""}]}]}}'
      good.sh: "#!/bin/sh\necho yes > \"@MARKS@/good\"\n"
      plain.sh: "echo yes > \"@MARKS@/plain\"\n"
      crlf.sh: "#!/bin/sh\r\necho yes > \"@MARKS@/crlf\" #\r\n"
    expect:
      mark good: yes
      mark plain: absent
      mark crlf: absent

- id: skill-encoding
  claim: A bad byte becomes U+FFFD.
  measured: true
  date: 2026-12-25
  rules: [file-encoding]
  trial:
    files:
      skills/latin/SKILL.md: "---\nname: latin\ndescription: Caf@LATIN1@\n---\nBody.\n"
    expect:
      skill latin: "listed: Caf�"

- id: skill-fields
  claim: A skill without a name or without a description is dropped with no message. A colon in its name becomes a hyphen.
  measured: true
  date: 2026-12-25
  rules: [description-missing, field-missing, renamed]
  trial:
    files:
      skills/mute/SKILL.md: "---\nname: mute\nlicense: MIT\n---\nBody.\n"
      skills/nameless/SKILL.md: "---\ndescription: Text.\n---\n"
      skills/ab/SKILL.md: "---\nname: a:b\ndescription: Text.\n---\nBody.\n"
    expect:
      skill mute: absent
      skill nameless: absent
      skill a-b: "listed: Text."

- id: skill-manual
  claim: disable-model-invocation is ignored.
  measured: true
  date: 2026-12-25
  rules: [manual-only-lost, restriction-lost]
  trial:
    files:
      skills/manual/SKILL.md: "---\nname: manual\ndescription: Text.\ndisable-model-invocation: true\n---\nBody.\n"
    expect:
      skill manual: "listed: Text."

- id: places
  claim: Only the folders directly in skills/ and the files directly in agents/ are read, and .mcp.json is not.
  measured: true
  date: 2026-12-25
  rules: [skill-misplaced, file-not-read]
  trial:
    files:
      skills/group/deep/SKILL.md: "---\nname: deep\ndescription: Text.\n---\nBody.\n"
      agents/sub/low.md: "---\nname: low\ndescription: Text.\n---\nBody.\n"
      .mcp.json: '{"mcpServers": {"stray": {"command": "sh", "args": ["@SERVER@", "stray"]}}}'
    expect:
      skill deep: absent
      agent low: absent
      server stray: absent

- id: agent-keys
  claim: An agent with an unknown key, an upper-case name or a max_turns below 1 is dropped. Its model is not checked.
  measured: true
  date: 2026-12-25
  rules: [field-unknown, name-invalid, field-value, unknown-model]
  trial:
    files:
      agents/red.md: "---\nname: red\ndescription: Text.\ncolor: red\n---\nBody.\n"
      agents/Upper.md: "---\nname: Upper\ndescription: Text.\n---\nBody.\n"
      agents/idle.md: "---\nname: idle\ndescription: Text.\nmax_turns: 0\n---\nBody.\n"
      agents/sonnet.md: "---\nname: sonnet\ndescription: Text.\nmodel: sonnet\n---\nBody.\n"
    expect:
      agent red: absent
      agent Upper: absent
      agent idle: absent
      agent sonnet: "listed: Text."

- id: agent-tools
  claim: An agent's tools must be a list of Gemini's own names, or it is dropped.
  measured: true
  date: 2026-12-25
  rules: [unknown-tool]
  dialect: [tool:run_shell_command, tool:read_file, tool:write_file, tool:replace, tool:grep_search, tool:glob, tool:web_fetch, tool:google_web_search, tool:invoke_agent, tool:activate_skill, tool:write_todos, tool:ask_user]
  trial:
    files:
      agents/native.md: "---\nname: native\ndescription: Text.\ntools: [run_shell_command, read_file, write_file, replace, grep_search, glob, web_fetch, google_web_search, invoke_agent, activate_skill, write_todos, ask_user]\n---\nBody.\n"
      agents/foreign.md: "---\nname: foreign\ndescription: Text.\ntools: [Read]\n---\nBody.\n"
    expect:
      agent native: "listed: Text."
      agent foreign: absent

- id: linked-agents
  claim: An agent that is a symbolic link is passed over.
  measured: true
  date: 2026-12-25
  rules: [symlink-not-installed]
  trial:
    files:
      store/linked.md: "---\nname: linked\ndescription: Text.\n---\nBody.\n"
    links:
      agents/linked.md: ../store/linked.md
    expect:
      agent linked: absent

- id: commands
  claim: A command is TOML with a prompt, and the model is not told of it. One that does not parse is dropped.
  measured: true
  date: 2026-12-25
  rules: [invalid-toml]
  trial:
    files:
      commands/sound.toml: "prompt = \"Do it.\"\n"
      commands/broken.toml: "prompt = Do it.\n"
    expect:
      command sound: hidden
      command broken: absent

- id: context
  claim: GEMINI.md goes to the model in every session, and AGENTS.md does not.
  measured: true
  date: 2026-12-25
  rules: [file-not-read]
  trial:
    files:
      GEMINI.md: "A standing rule.\n"
      AGENTS.md: "An unread rule.\n"
    expect:
      text A standing rule.: sent
      text An unread rule.: absent

- id: manifest-json
  claim: A manifest that is not JSON, or that has a byte order mark, stops the extension.
  measured: true
  date: 2026-12-25
  rules: [invalid-json, byte-order-mark]
  trial:
    alone: true
    files:
      gemini-extension.json: "\uFEFF{\"name\": \"@PLUGIN@\", \"version\": \"1.0.0\"}"
    expect:
      plugin: absent

- id: manifest-version
  claim: A manifest needs a version, and a name of letters, digits and hyphens.
  measured: true
  date: 2026-12-25
  rules: [field-missing, name-invalid]
  trial:
    alone: true
    files:
      gemini-extension.json: '{"name": "@PLUGIN@"}'
    expect:
      plugin: absent

- id: manifest-paths
  claim: "The places of components are fixed: skills in the manifest is ignored."
  measured: true
  date: 2026-12-25
  rules: [field-ignored]
  trial:
    files:
      gemini-extension.json: '{"name": "@PLUGIN@", "version": "1.0.0", "skills": "./more"}'
      more/declared/SKILL.md: "---\nname: declared\ndescription: Text.\n---\nBody.\n"
    expect:
      skill declared: absent

- id: validator
  claim: gemini extensions validate checks little beyond the manifest.
  measured: true
  date: 2026-12-25
  rules: [official-validator]

- id: hook-events
  claim: Hooks are groups of handlers under each event in hooks/hooks.json. A turn with one shell call fires SessionStart, BeforeAgent, PreCompress, BeforeModel, BeforeToolSelection, AfterModel, BeforeTool, AfterTool, AfterAgent, SessionEnd.
  measured: true
  date: 2026-12-25
  rules: [hook-event, hook-shape]
  dialect: [hook:shape, event:SessionStart, event:BeforeAgent, event:PreCompress, event:BeforeModel, event:BeforeToolSelection, event:AfterModel, event:BeforeTool, event:AfterTool, event:AfterAgent, event:SessionEnd]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-SessionStart\""}]}], "BeforeAgent": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-BeforeAgent\""}]}], "PreCompress": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PreCompress\""}]}], "BeforeModel": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-BeforeModel\""}]}], "BeforeToolSelection": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-BeforeToolSelection\""}]}], "AfterModel": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-AfterModel\""}]}], "BeforeTool": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-BeforeTool\""}]}], "AfterTool": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-AfterTool\""}]}], "AfterAgent": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-AfterAgent\""}]}], "SessionEnd": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-SessionEnd\""}]}]}}'
    expect:
      mark on-SessionStart: yes
      mark on-BeforeAgent: yes
      mark on-PreCompress: yes
      mark on-BeforeModel: yes
      mark on-BeforeToolSelection: yes
      mark on-AfterModel: yes
      mark on-BeforeTool: yes
      mark on-AfterTool: yes
      mark on-AfterAgent: yes
      mark on-SessionEnd: yes

- id: hook-other-events
  claim: Notification is accepted, but a short turn does not set it off.
  measured: true
  date: 2026-12-25
  rules: [hook-event]
  dialect: [event:Notification]

- id: hook-matchers
  claim: A tool matcher is a regular expression that may match any part of Gemini's name for the tool.
  measured: true
  date: 2026-12-25
  rules: [hook-matcher]
  dialect: [hook:matcher]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-0\""}]}, {"matcher": "shell", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-1\""}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-2\""}]}]}}'
    expect:
      mark match-0: yes
      mark match-1: yes
      mark match-2: absent

- id: hook-timeout
  claim: A hook's timeout is in milliseconds.
  measured: true
  date: 2026-12-25
  rules: [hook-timeout]
  dialect: [hook:timeout]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "sleep 0.3 && echo yes > \"@MARKS@/slow\"", "timeout": 30}]}]}}'
    expect:
      mark slow: absent

- id: hook-blocks
  claim: Exit 2 with error output before a tool blocks the call, and the model gets that text.
  measured: true
  date: 2026-12-25
  rules: [hook-differs, guard-exit-code]
  dialect: [hook:blocking]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"type": "command", "command": "if grep -q blocked-call; then echo \"not to\"\"day\" >&2; exit 2; fi"}]}]}}'
    shell: "echo yes > \"@MARKS@/blocked-call\""
    expect:
      mark blocked-call: absent
      text not today: sent

- id: hook-start-output
  claim: Of a start hook's output, hookSpecificOutput.additionalContext reaches the model and systemMessage does not.
  measured: true
  date: 2026-12-25
  rules: [hook-differs, hook-output]
  dialect: [hook:start]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo ''{\"hookSpecificOutput\": {\"hookEventName\": \"SessionStart\", \"additionalContext\": \"nested context\"}}''"}]}, {"hooks": [{"type": "command", "command": "echo ''{\"systemMessage\": \"a notice for people\"}''"}]}]}}'
    expect:
      text nested context: sent
      text a notice for people: absent

- id: hook-json-over-exit
  claim: "If a hook prints JSON, its exit code has no effect. Otherwise any code above 1 refuses, provided that it printed something."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "grep -q json-over-exit-call || exit 0; echo ''{}''; echo no >&2; exit 2"}]}]}}'
    shell: "echo yes > \"@MARKS@/json-over-exit-call\""
    expect:
      mark json-over-exit-call: "yes"

- id: hook-after-failure
  claim: "AfterTool fires for a tool that failed, but its additionalContext then does not reach the model. The reason of a block does."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]

- id: hook-rewrites
  claim: "Of two hooks that rewrite one call, each sees the first input, and the later rewrite wins."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]

- id: hook-types
  claim: A handler without a type is dropped alone.
  measured: true
  date: 2026-12-25
  rules: [hook-shape, hook-type]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"command": "echo yes > \"@MARKS@/untyped\""}]}]}}'
    expect:
      mark untyped: absent

- id: command-file
  claim: "In a command, @{FILE} gives the model the file's content."
  measured: true
  date: 2026-12-31
  rules: [variable-lost]

- id: server-variables
  claim: "A server expands ${extensionPath} and ${VAR:-default}. Other clients' root variables stay as written in args."
  measured: true
  date: 2026-12-25
  rules: [unexpanded-variable, variable-lost]
  dialect: [mcp:variables]
  trial:
    files:
      gemini-extension.json: '{"name": "@PLUGIN@", "version": "1.0.0", "mcpServers": {"vars": {"command": "sh", "args": ["${extensionPath}/server.sh", "vars", "${NOSUCH:-d}", "${PLUGIN_ROOT}"]}}}'
    expect:
      server vars: connected
      mark vars: d ${PLUGIN_ROOT}

- id: server-missing-file
  claim: A server whose script does not exist fails to start, and the rest of the plugin loads.
  measured: true
  date: 2026-12-25
  rules: [server-file-missing]
  trial:
    files:
      gemini-extension.json: '{"name": "@PLUGIN@", "version": "1.0.0", "mcpServers": {"scriptless": {"command": "sh", "args": ["@SERVER@.gone"]}}}'
    expect:
      server scriptless: failed

- id: server-folder
  claim: A server starts in the user's folder, unless cwd leads elsewhere.
  measured: true
  date: 2026-12-25
  rules: [relative-path]
  dialect: [mcp:cwd]
  trial:
    files:
      gemini-extension.json: '{"name": "@PLUGIN@", "version": "1.0.0", "mcpServers": {"lost": {"command": "sh", "args": ["./server.sh", "lost"]}, "found": {"command": "sh", "args": ["./server.sh", "found"], "cwd": "${extensionPath}"}}}'
    expect:
      server lost: failed
      server found: connected

- id: server-shape
  claim: The type of a local server and unknown keys are ignored. A url or httpUrl makes it remote.
  measured: true
  date: 2026-12-25
  rules: [server-shape, server-type]
  dialect: [mcp:shape, mcp:types, mcp:remote]
  trial:
    files:
      gemini-extension.json: '{"name": "@PLUGIN@", "version": "1.0.0", "mcpServers": {"odd": {"command": "sh", "args": ["@SERVER@", "odd"], "type": "nonsense", "extensions": {}}}}'
    expect:
      server odd: connected

- id: text-names
  claim: The model reaches an extension's agent or skill only by its bare name. Without a terminal it has no ask_user tool.
  measured: true
  date: 2026-12-25
  rules: [wrong-name, reference-lost]
