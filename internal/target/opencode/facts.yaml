# The trials' plugins have the module that a build adds, so a trial of a hook or a server shows the client and the module together.
trials:
  manifest: package.json

assumed:
- becomes-skill
- component-dropped
- description-shortened
- field-dropped
- field-misspelt
- frontmatter-cut
- hook-type
- path-missing
- path-outside-plugin
- server-command
- server-differs
- server-url
- unset-variable

facts:
- id: install
  claim: opencode plugin takes a folder, a name on npm or a git+ address, and adds it to the settings. A folder is loaded in place, and needs its full path. There is no marketplace.
  measured: true
  date: 2026-12-31
  rules: [remote-source-dropped]
  dialect: [install]
  trial:
    expect:
      plugin: loaded

- id: manifest
  claim: A folder is refused unless its package.json parses, has no byte order mark, and names a module under main or exports.
  measured: true
  date: 2026-12-31
  rules: [manifest-missing, invalid-json, byte-order-mark, field-missing]
  trial:
    alone: true
    files:
      package.json: '{"main": ""}'
    expect:
      plugin: absent

- id: module-registers
  claim: A package's folders are not searched. It has only what its module registers.
  measured: true
  date: 2026-12-31
  rules: [module-unread]
  trial:
    alone: true
    files:
      package.json: '{"main": "own.mjs"}'
      own.mjs: "export default { id: 'own', server: async () => ({ async config(c) { c.command = { ...c.command, registered: { template: 'x' } }; } }) };\n"
    expect:
      plugin: absent
      command registered: hidden

- id: skill-fence
  claim: A skill whose opening --- is not on the first line, or that has no frontmatter, is dropped with no message.
  measured: true
  date: 2026-12-31
  rules: [frontmatter-fence, frontmatter-missing]
  trial:
    files:
      skills/late/SKILL.md: "\n---\nname: late\ndescription: Text.\n---\nBody.\n"
      skills/bare/SKILL.md: "Body.\n"
    expect:
      skill late: absent
      skill bare: absent

- id: skill-encoding
  claim: A byte order mark before a skill's frontmatter does no harm, and a bad byte becomes U+FFFD.
  measured: true
  date: 2026-12-31
  rules: [file-encoding]
  trial:
    files:
      skills/bom/SKILL.md: "\uFEFF---\nname: bom\ndescription: Text.\n---\nBody.\n"
      skills/latin/SKILL.md: "---\nname: latin\ndescription: Caf@LATIN1@.\n---\nBody.\n"
    expect:
      skill bom: "listed: Text."
      skill latin: "listed: Caf\uFFFD."

- id: skill-comment
  claim: "An unquoted description is cut at a space and #, with no message."
  measured: true
  date: 2026-12-31
  rules: [value-cut]
  trial:
    files:
      skills/hash/SKILL.md: "---\nname: hash\ndescription: Fix issue #12 now\n---\nBody.\n"
    expect:
      skill hash: "listed: Fix issue"

- id: skill-yaml
  claim: Where YAML is invalid, each unquoted value with a colon is taken for text. Any other fault, or a repeated key, drops the skill.
  measured: true
  date: 2026-12-31
  rules: [frontmatter-yaml, duplicate-key]
  trial:
    files:
      skills/colon/SKILL.md: "---\nname: colon\ndescription: Use when: asked\n---\nBody.\n"
      skills/hints/SKILL.md: "---\nname: hints\ndescription: Text.\nargument-hint: [a] [b]\n---\nBody.\n"
      skills/twice/SKILL.md: "---\nname: twice\ndescription: First.\ndescription: Text.\n---\nBody.\n"
    expect:
      skill colon: "listed: Use when: asked"
      skill hints: absent
      skill twice: absent

- id: skill-script
  claim: Frontmatter that opens with ---js is run as JavaScript.
  measured: true
  date: 2026-12-31
  rules: [frontmatter-yaml]
  trial:
    files:
      skills/script/SKILL.md: "---js\n{ name: 'script', description: String(6 * 7) }\n---\nBody.\n"
    expect:
      skill script: "listed: 42"

- id: skill-fields
  claim: A skill needs a name, and its name and description must be strings. One without a description can only be typed.
  measured: true
  date: 2026-12-31
  rules: [description-missing, field-missing, field-type]
  trial:
    files:
      skills/nameless/SKILL.md: "---\ndescription: Text.\n---\nBody.\n"
      skills/listed/SKILL.md: "---\nname: listed\ndescription: [a, b]\n---\nBody.\n"
      skills/mute/SKILL.md: "---\nname: mute\n---\nBody.\n"
    expect:
      skill nameless: absent
      skill listed: absent
      skill mute: hidden

- id: skill-places
  claim: A SKILL.md is found at any depth, in another skill too, unless a folder's name starts with a dot or its own has another letter case.
  measured: true
  date: 2026-12-31
  rules: [skill-misplaced, wrong-case, skill-file-missing]
  trial:
    files:
      skills/group/deep/SKILL.md: "---\nname: deep\ndescription: Text.\n---\nBody.\n"
      skills/group/deep/inner/SKILL.md: "---\nname: inner\ndescription: Text.\n---\nBody.\n"
      skills/.dotted/SKILL.md: "---\nname: dotted\ndescription: Text.\n---\nBody.\n"
      skills/lower/skill.md: "---\nname: lower\ndescription: Text.\n---\nBody.\n"
    expect:
      skill deep: "listed: Text."
      skill inner: "listed: Text."
      skill dotted: absent
      skill lower: absent

- id: skill-namesakes
  claim: Of two skills with one name only one loads, and not the same one in each run.
  measured: true
  date: 2026-12-25
  rules: [duplicate-name, shadowed]

- id: skill-manual
  claim: disable-model-invocation is ignored. A skill that is denied under permission is kept from the model, and can still be typed.
  measured: true
  date: 2026-12-31
  rules: [manual-only-lost]
  trial:
    files:
      skills/switch/SKILL.md: "---\nname: switch\ndescription: Text.\ndisable-model-invocation: true\n---\nBody.\n"
      skills/denied/SKILL.md: "---\nname: denied\ndescription: Text.\n---\nBody.\n"
      plugfest/opencode.json: '{"manualSkills": ["denied"]}'
    expect:
      skill switch: "listed: Text."
      skill denied: hidden

- id: git-install
  claim: A clone has only what is committed.
  measured: true
  date: 2026-12-31
  rules: [ignored-by-git]
  trial:
    files:
      skills/ignored/SKILL.md: "---\nname: ignored\ndescription: Text.\n---\nBody.\n"
      .gitignore: "skills/ignored/\n"
    expect:
      skill ignored: absent

- id: agents-and-commands
  claim: The model is told of an agent by its bare name, and never of a command. An agent with the name of a built-in one would change that one.
  measured: true
  date: 2026-12-31
  rules: [wrong-name, renamed]
  trial:
    files:
      plugfest/opencode.json: '{"agents": {"helper": {"file": "text.md", "description": "Text."}}, "commands": {"typed": {"file": "text.md"}}}'
      text.md: "Body.\n"
    expect:
      agent helper: "listed: Text."
      command typed: hidden

- id: placeholders
  claim: A command, and a skill that is typed, fills in $ARGUMENTS and $1 onwards and runs each command in backticks after an exclamation mark, wherever these stand. A skill that the model loads does neither, and no variable is expanded in one.
  measured: true
  date: 2026-12-31
  rules: [variable-lost, unexpanded-variable]

- id: permissions
  claim: An agent's tools are limited by its permission, in which the last rule that fits wins. edit stands for every tool that changes a file.
  measured: true
  date: 2026-12-31
  rules: [restriction-lost, tool-withheld]

- id: loose-schema
  claim: One agent or command in .opencode whose frontmatter fails the schema, as with tools in a string or a list, or color blue, keeps the client from starting. With an agent whose name is a number, every prompt fails.
  measured: true
  date: 2026-12-31
  rules: [field-type, field-value]

- id: loose-keys
  claim: A model without a provider fails when its agent or command is used, and an agent's unknown keys are sent to the provider.
  measured: true
  date: 2026-12-25
  rules: [unknown-model, field-ignored]

- id: tools
  claim: The model gets bash, read, write, edit, grep, glob, webfetch, task, skill and todowrite. A GPT model from 5 on gets apply_patch for write and edit.
  measured: true
  date: 2026-12-31
  rules: [reference-lost]
  dialect: [tool:bash, tool:read, tool:write, tool:edit, tool:apply_patch, tool:grep, tool:glob, tool:webfetch, tool:task, tool:skill, tool:todowrite]
  trial:
    expect:
      tool bash: offered
      tool read: offered
      tool write: offered
      tool edit: offered
      tool grep: offered
      tool glob: offered
      tool webfetch: offered
      tool task: offered
      tool skill: offered
      tool todowrite: offered

- id: tools-at-times
  claim: The client has question and websearch too, but offers neither in a headless run with a provider of the user's own.
  measured: true
  date: 2026-12-31
  dialect: [tool:question, tool:websearch]
  trial:
    expect:
      tool question: absent
      tool websearch: absent

- id: hook-events
  claim: There are no command hooks. Through the module, a turn with one shell call fires SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, Stop and SessionEnd.
  measured: true
  date: 2026-12-31
  rules: [hook-event, hook-shape]
  dialect: [hook:shape, event:SessionStart, event:UserPromptSubmit, event:PreToolUse, event:PostToolUse, event:Stop, event:SessionEnd]
  trial:
    files:
      plugfest/opencode.json: |
        {"hooks": {
          "SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/start\""}]}],
          "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/prompt\""}]}],
          "PreToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/before\""}]}],
          "PostToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/after\""}]}],
          "Stop": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/stop\""}]}],
          "SessionEnd": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/end\""}]}]
        }}
    expect:
      mark start: yes
      mark prompt: yes
      mark before: yes
      mark after: yes
      mark stop: yes
      mark end: yes

- id: hook-other-events
  claim: The module also learns when a subagent starts and stops, and of a compaction before and after it. A short turn sets none of these off.
  measured: true
  date: 2026-12-31
  rules: [hook-event]
  dialect: [event:SubagentStart, event:SubagentStop, event:PreCompact, event:PostCompact]

- id: hook-matchers
  claim: A matcher must match the whole of the client's name for the tool, and a timeout is in seconds.
  measured: true
  date: 2026-12-31
  rules: [hook-matcher, hook-timeout]
  dialect: [hook:matcher, hook:timeout]
  trial:
    files:
      plugfest/opencode.json: |
        {"hooks": {"PreToolUse": [
          {"matcher": "bash|read", "hooks": [{"type": "command", "command": "sleep 0.2; echo yes > \"@MARKS@/whole\"", "timeout": 60}]},
          {"matcher": "bas", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/part\""}]}
        ]}}
    expect:
      mark whole: yes
      mark part: absent

- id: hook-scripts
  claim: A hook's command goes to a shell, so a script that is missing, is not executable or has CRLF line endings fails, and a path with a space needs quotes.
  measured: true
  date: 2026-12-31
  rules: [script-missing, script-not-executable, script-crlf, unquoted-variable, hook-command]
  dialect: [hook:root]
  trial:
    files:
      plugfest/opencode.json: |
        {"hooks": {"SessionStart": [{"hooks": [
          {"type": "command", "command": "\"${PLUGIN_ROOT}/good.sh\""},
          {"type": "command", "command": "\"${PLUGIN_ROOT}/plain.sh\""},
          {"type": "command", "command": "\"${PLUGIN_ROOT}/crlf.sh\""}
        ]}]}}
      good.sh: "#!/bin/sh\necho yes > \"@MARKS@/good\"\n"
      plain.sh: "echo yes > \"@MARKS@/plain\"\n"
      crlf.sh: "#!/bin/sh\r\necho yes > \"@MARKS@/crlf\" #\r\n"
    expect:
      mark good: yes
      mark plain: absent
      mark crlf: absent

- id: hook-blocks
  claim: What a module throws before a tool blocks the call, and the model gets its message. A module cannot have the user asked.
  measured: true
  date: 2026-12-31
  rules: [hook-differs, guard-exit-code]
  dialect: [hook:blocking]
  trial:
    files:
      plugfest/opencode.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "! grep -q blocked-call || { echo guard-reason >&2; exit 2; }"}]}]}}'
    shell: "echo yes > \"@MARKS@/blocked-call\""
    expect:
      mark blocked-call: absent
      text guard-reason: sent

- id: hook-start-output
  claim: A start hook's context reaches the model in the system message.
  measured: true
  date: 2026-12-31
  rules: [hook-output]
  dialect: [hook:start]
  trial:
    files:
      plugfest/opencode.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "cat \"${PLUGIN_ROOT}/answer.json\""}]}]}}'
      answer.json: '{"hookSpecificOutput": {"additionalContext": "start-context"}, "systemMessage": "start-notice"}'
    expect:
      text start-context: sent
      text start-notice: absent

- id: servers
  claim: A server is local or remote. A local one starts in the user's folder, unless cwd leads elsewhere, and one that fails harms nothing else. The module expands its variables.
  measured: true
  date: 2026-12-31
  rules: [server-shape, server-type, relative-path, server-file-missing]
  dialect: [mcp:shape, mcp:types, mcp:remote, mcp:variables, mcp:cwd]
  trial:
    files:
      plugfest/opencode.json: |
        {"mcpServers": {
          "rooted": {"command": "sh", "args": ["${PLUGIN_ROOT}/server.sh", "rooted", "${UNSET:-fallback}"]},
          "moved": {"command": "sh", "args": ["server.sh", "moved"], "cwd": "${PLUGIN_ROOT}"},
          "relative": {"command": "sh", "args": ["server.sh", "relative"]}
        }}
    expect:
      server rooted: connected
      mark rooted: fallback
      server moved: connected
      server relative: failed
