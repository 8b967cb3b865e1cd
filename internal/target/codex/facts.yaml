trials:
  manifest: .claude-plugin/plugin.json
  marketplace: .claude-plugin/marketplace.json

assumed:
- dead-link
- field-dropped
- field-missing
- frontmatter-cut
- literal-secret
- manifest-missing
- marketplace-empty
- marketplace-missing
- package-not-installed
- path-missing
- path-outside-plugin
- server-command
- server-url
- source-missing
- unset-variable
- version-mismatch
- windows-interpreter

facts:
- id: install
  claim: codex plugin marketplace add REPOSITORY and then codex plugin add NAME@MARKETPLACE install a plugin.
  url: https://learn.chatgpt.com/codex/developer-commands
  measured: true
  date: 2026-10-21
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
  claim: A byte order mark before a skill's frontmatter drops the skill.
  measured: true
  date: 2026-12-25
  rules: [byte-order-mark]
  trial:
    files:
      skills/bom/SKILL.md: "\uFEFF---\nname: bom\ndescription: Text.\n---\nBody.\n"
    expect:
      skill bom: absent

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
  claim: Invalid YAML gets a second try with one-line values that hold a colon quoted. If that fails too, the skill is dropped.
  measured: true
  date: 2026-12-25
  rules: [frontmatter-yaml]
  trial:
    files:
      skills/colon/SKILL.md: "---\nname: colon\ndescription: Use when: asked\n---\nBody.\n"
      skills/wrapped/SKILL.md: "---\nname: wrapped\ndescription: Use\n  when: asked\n---\nBody.\n"
    expect:
      skill colon: "listed: Use when: asked"
      skill wrapped: absent

- id: skill-repeated-key
  claim: A repeated name, description or metadata drops the skill.
  measured: true
  date: 2026-12-25
  rules: [duplicate-key]
  trial:
    files:
      skills/twice/SKILL.md: "---\nname: twice\ndescription: First.\ndescription: Text.\n---\nBody.\n"
    expect:
      skill twice: absent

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
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/good.sh\""}]}, {"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/plain.sh\""}]}, {"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/crlf.sh\""}]}]}}'
      good.sh: "#!/bin/sh\necho yes > \"@MARKS@/good\"\n"
      plain.sh: "echo yes > \"@MARKS@/plain\"\n"
      crlf.sh: "#!/bin/sh\r\necho yes > \"@MARKS@/crlf\" #\r\n"
    expect:
      mark good: yes
      mark plain: absent
      mark crlf: absent

- id: skill-encoding
  claim: A skill that is not UTF-8 is dropped.
  measured: true
  date: 2026-12-25
  rules: [file-encoding]
  trial:
    files:
      skills/latin/SKILL.md: "---\nname: latin\ndescription: Caf@LATIN1@\n---\nBody.\n"
    expect:
      skill latin: absent

- id: skill-fields
  claim: A skill is dropped without a description, with text as its metadata, or with a name of over 64 characters.
  measured: true
  date: 2026-12-25
  rules: [description-missing, field-type, name-invalid, renamed]
  trial:
    files:
      skills/mute/SKILL.md: "---\nname: mute\nlicense: MIT\n---\nBody.\n"
      skills/meta/SKILL.md: "---\nname: meta\ndescription: Text.\nmetadata: text\n---\nBody.\n"
      skills/named/SKILL.md: "---\nname: @65*n@\ndescription: Text.\n---\nBody.\n"
    expect:
      skill mute: absent
      skill meta: absent
      skill @65*n@: absent

- id: skill-length
  claim: Where descriptions are sent at all, one of over 1024 characters is cut.
  measured: true
  date: 2026-12-25
  rules: [description-too-long, description-shortened]
  trial:
    files:
      skills/long/SKILL.md: "---\nname: long\ndescription: @1025*x@\n---\nBody.\n"
    expect:
      skill long: "listed: @1021*x@..."

- id: skill-manual
  claim: "disable-model-invocation is ignored. policy.allow_implicit_invocation: false in the skill's agents/openai.yaml hides it."
  measured: true
  date: 2026-12-25
  rules: [manual-only-lost, restriction-lost]
  trial:
    files:
      skills/manual/SKILL.md: "---\nname: manual\ndescription: Text.\ndisable-model-invocation: true\n---\nBody.\n"
      skills/policy/SKILL.md: "---\nname: policy\ndescription: Text.\n---\nBody.\n"
      skills/policy/agents/openai.yaml: "policy: {allow_implicit_invocation: false}\n"
    expect:
      skill manual: "listed: Text."
      skill policy: hidden

- id: skill-places
  claim: The legacy layout finds nested skills, but none in a folder that starts with a dot. Two skills of one name are both listed.
  measured: true
  date: 2026-12-25
  rules: [skill-misplaced, duplicate-name]
  trial:
    files:
      skills/group/deep/SKILL.md: "---\nname: deep\ndescription: Text.\n---\nBody.\n"
      skills/.dot/SKILL.md: "---\nname: dot\ndescription: Text.\n---\nBody.\n"
    expect:
      skill deep: "listed: Text."
      skill dot: absent

- id: links
  claim: An install leaves symbolic links out, even those inside the plugin.
  measured: true
  date: 2026-12-25
  rules: [symlink-not-installed]
  trial:
    files:
      store/linked/SKILL.md: "---\nname: linked\ndescription: Text.\n---\nBody.\n"
    links:
      skills/linked: ../store/linked
    expect:
      skill linked: absent

- id: commands
  claim: An install turns a simple command into the skill source-command-NAME, and skips one with placeholders.
  measured: true
  date: 2026-12-25
  rules: [command-skipped, variable-lost]
  trial:
    files:
      commands/simple.md: "---\ndescription: Text.\n---\nDo it.\n"
      commands/args.md: "---\ndescription: Text.\n---\nDo $ARGUMENTS.\n"
    expect:
      command source-command-simple: "listed: Text."
      command source-command-args: absent

- id: commands-off
  claim: An empty list under commands in a legacy manifest keeps every command from becoming a skill.
  measured: true
  date: 2026-12-25
  rules: [shadowed]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "@PLUGIN@", "commands": []}'
      commands/off.md: "---\ndescription: Text.\n---\nDo it.\n"
    expect:
      command source-command-off: absent

- id: commands-encoding
  claim: One command that is not UTF-8 stops every command of the plugin from becoming a skill.
  measured: true
  date: 2026-12-25
  rules: [file-encoding]
  trial:
    alone: true
    files:
      commands/sound.md: "---\ndescription: Text.\n---\n"
      commands/latin.md: "Caf@LATIN1@\n"
    expect:
      command source-command-sound: absent

- id: no-agents
  claim: Agents and rules never reach the model.
  measured: true
  date: 2026-12-25
  rules: [component-unsupported, component-dropped, becomes-skill]
  trial:
    files:
      agents/helper.md: "---\nname: helper\ndescription: An unheard agent.\n---\nBody.\n"
    expect:
      text An unheard agent.: absent

- id: listing-budget
  claim: With the default budget, 534 of 600 short skills were listed and the rest left out.
  measured: true
  date: 2026-12-25
  rules: [listing-budget]

- id: package-cuts
  claim: A package's skill is cut at about 8,000 characters when it is invoked. The legacy layout sends it whole.
  measured: true
  date: 2026-12-25
  rules: [skill-body-cut, layout-chosen]

- id: manifest-json
  claim: A manifest with a trailing comma or a byte order mark cannot be installed.
  measured: true
  date: 2026-12-25
  rules: [invalid-json, byte-order-mark]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: "\uFEFF{\"name\": \"@PLUGIN@\"}"
    expect:
      plugin: absent

- id: manifest-name
  claim: A manifest whose name is not that of its marketplace entry cannot be installed.
  measured: true
  date: 2026-12-25
  rules: [name-mismatch]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "another"}'
    expect:
      plugin: absent

- id: manifest-paths
  claim: A path in a legacy manifest replaces the default folder, and one without ./ is ignored.
  measured: true
  date: 2026-12-25
  rules: [path-invalid, shadowed]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "@PLUGIN@", "skills": ["./skills", "more"]}'
      more/unslashed/SKILL.md: "---\nname: unslashed\ndescription: Text.\n---\nBody.\n"
    expect:
      skill unslashed: absent

- id: package-layout
  claim: An Agent Plugins manifest switches off .mcp.json, commands, nested skills and any hooks that it does not name.
  measured: true
  date: 2026-12-25
  rules: [shadowed, file-not-read, layout-chosen]
  trial:
    alone: true
    files:
      plugin.json: '{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "@PLUGIN@"}'
      .mcp.json: '{"mcpServers": {"off": {"command": "sh", "args": ["@SERVER@", "off"]}}}'
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/unnamed\""}]}]}}'
      skills/a/nested/SKILL.md: "---\nname: nested\ndescription: Text.\n---\nBody.\n"
    expect:
      server off: absent
      mark unnamed: absent
      skill nested: absent

- id: package-servers
  claim: In a package ${PLUGIN_ROOT} expands in args and a server starts in the plugin. One with no type, or with an unknown key, is skipped.
  measured: true
  date: 2026-12-25
  rules: [server-type, field-unknown]
  dialect: [mcp:types, mcp:remote]
  trial:
    alone: true
    files:
      plugin.json: '{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "@PLUGIN@"}'
      mcp.json: '{"$schema": "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json", "mcpServers": {"rooted": {"type": "stdio", "command": "sh", "args": ["${PLUGIN_ROOT}/server.sh", "rooted"]}, "untyped": {"command": "sh", "args": ["@SERVER@", "untyped"]}, "extended": {"command": "sh", "args": ["@SERVER@", "extended"], "type": "stdio", "extensions": {"com.openai": {}}}}}'
    expect:
      server rooted: connected
      server untyped: absent
      server extended: absent

- id: marketplace-source
  claim: An entry whose source lacks ./, or is of the kind github, vanishes from the marketplace.
  measured: true
  date: 2026-12-25
  rules: [source-invalid, remote-source-dropped]
  trial:
    alone: true
    files:
      .claude-plugin/marketplace.json: '{"name": "@PLUGIN@", "owner": {"name": "a"}, "plugins": [{"name": "@PLUGIN@", "source": "plugin"}]}'
      plugin/.claude-plugin/plugin.json: '{"name": "@PLUGIN@"}'
      plugin/skills/sourced/SKILL.md: "---\nname: sourced\ndescription: Text.\n---\nBody.\n"
    expect:
      plugin: absent
      skill sourced: absent

- id: marketplace-reserved
  claim: The marketplace name openai-curated is reserved, and adding another marketplace of that name fails.
  measured: true
  date: 2026-12-25
  rules: [name-reserved]
  trial:
    alone: true
    files:
      .claude-plugin/marketplace.json: '{"name": "openai-curated", "owner": {"name": "a"}, "plugins": [{"name": "@PLUGIN@", "source": "./"}]}'
    expect:
      plugin: absent

- id: marketplace-policy
  claim: "policy.installation: NOT_AVAILABLE blocks the install, and an unknown word there voids the file."
  measured: true
  date: 2026-12-25
  rules: [plugin-disabled, field-value]
  trial:
    alone: true
    files:
      .claude-plugin/marketplace.json: '{"name": "@PLUGIN@", "owner": {"name": "a"}, "plugins": [{"name": "@PLUGIN@", "source": "./", "policy": {"installation": "NOT_AVAILABLE"}}]}'
    expect:
      plugin: absent

- id: catalogue
  claim: OpenAI's docs ask each marketplace entry for policy.installation, policy.authentication and category.
  url: https://developers.openai.com/codex/plugins/build
  date: 2026-10-02
  rules: [catalogue-demand]

- id: hook-events
  claim: Hooks are groups of handlers under each event in hooks/hooks.json. A turn with one shell call fires SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, Stop, SessionEnd.
  measured: true
  date: 2026-12-25
  rules: [hook-event, hook-shape]
  dialect: [hook:shape, event:SessionStart, event:UserPromptSubmit, event:PreToolUse, event:PostToolUse, event:Stop, event:SessionEnd]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-SessionStart\""}]}], "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-UserPromptSubmit\""}]}], "PreToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PreToolUse\""}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PostToolUse\""}]}], "Stop": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-Stop\""}]}], "SessionEnd": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-SessionEnd\""}]}]}}'
    expect:
      mark on-SessionStart: yes
      mark on-UserPromptSubmit: yes
      mark on-PreToolUse: yes
      mark on-PostToolUse: yes
      mark on-Stop: yes
      mark on-SessionEnd: yes

- id: hook-other-events
  claim: PermissionRequest fires when a call needs approval. PreCompact, SubagentStart and SubagentStop are accepted, but a short turn does not set them off.
  measured: true
  date: 2026-12-25
  rules: [hook-event]
  dialect: [event:PermissionRequest, event:PreCompact, event:SubagentStart, event:SubagentStop]

- id: hook-post-compact
  claim: Codex's hook settings also have PostCompact.
  url: https://github.com/openai/codex/blob/012d0aa0/codex-rs/config/src/hook_config.rs
  date: 2026-12-25
  dialect: [event:PostCompact]

- id: hook-matchers
  claim: The shell tool is Bash to a matcher. A plain word must be the whole name, and a regular expression works.
  measured: true
  date: 2026-12-25
  rules: [hook-matcher]
  dialect: [hook:matcher, tool:Bash]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-0\""}]}, {"matcher": "Ba.h", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-1\""}]}, {"matcher": "exec_command", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-2\""}]}, {"matcher": "Bas", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-3\""}]}]}}'
    expect:
      mark match-0: yes
      mark match-1: yes
      mark match-2: absent
      mark match-3: absent

- id: hook-edit-names
  claim: Edits are made by apply_patch, which the matchers Edit and Write select too. Its input is a patch, with no file_path.
  measured: true
  date: 2026-12-25
  rules: [hook-differs]
  dialect: [tool:Write, tool:Edit, tool:apply_patch]

- id: hook-timeout
  claim: A hook's timeout is in seconds.
  measured: true
  date: 2026-12-25
  rules: [hook-timeout]
  dialect: [hook:timeout]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "sleep 0.3 && echo yes > \"@MARKS@/slow\"", "timeout": 30}]}]}}'
    expect:
      mark slow: yes

- id: hook-blocks
  claim: Exit 2 with error output before a tool blocks the call, and the model gets that text.
  measured: true
  date: 2026-12-25
  rules: [hook-differs, guard-exit-code]
  dialect: [hook:blocking]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "if grep -q blocked-call; then echo \"not to\"\"day\" >&2; exit 2; fi"}]}]}}'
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

- id: hook-closed-output
  claim: "One key that Codex does not know voids a hook's whole output, as does a refusal without a reason."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "grep -q closed-output-call || exit 0; echo ''{\"decision\": \"block\", \"reason\": \"no\", \"metrics\": 1}''"}]}]}}'
    shell: "echo yes > \"@MARKS@/closed-output-call\""
    expect:
      mark closed-output-call: "yes"

- id: hook-after-call
  claim: "After a call, exit 2 or a block replaces the result. A shell command's exit code is only in the transcript, and no hook runs after an MCP call that failed."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]

- id: hook-agents
  claim: A subagent is started by spawn_agent, with its task in message. UserPromptSubmit fires for that task too, with an agent_id.
  measured: true
  date: 2026-12-25
  rules: [hook-differs]
  dialect: [tool:spawn_agent]

- id: hook-rewrites
  claim: "Of two hooks that rewrite one call, each sees the first input, and only one rewrite is made. A SessionEnd hook gets at most 3 seconds."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]

- id: hook-file
  claim: A top-level key other than hooks and description, or a handler without a type, voids the whole file.
  measured: true
  date: 2026-12-25
  rules: [hook-shape, hook-type]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/versioned\""}]}]}, "version": 1}'
    expect:
      mark versioned: absent

- id: server-variables
  claim: A legacy .mcp.json expands no variable at all, and its headers are not sent.
  measured: true
  date: 2026-12-25
  rules: [unexpanded-variable, variable-lost, field-ignored, server-differs, server-unsupported]
  dialect: [mcp:variables]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"vars": {"command": "sh", "args": ["@SERVER@", "vars", "${PLUGIN_ROOT}", "${HOME}"]}}}'
    expect:
      server vars: connected
      mark vars: "${PLUGIN_ROOT} ${HOME}"

- id: server-missing-file
  claim: A server whose script does not exist fails to start, and the rest of the plugin loads.
  measured: true
  date: 2026-12-25
  rules: [server-file-missing]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"scriptless": {"command": "sh", "args": ["@SERVER@.gone"]}}}'
    expect:
      server scriptless: failed

- id: server-folder
  claim: A legacy server starts in the user's folder, unless its cwd is relative, which leads into the plugin.
  measured: true
  date: 2026-12-25
  rules: [relative-path]
  dialect: [mcp:cwd]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"lost": {"command": "sh", "args": ["./server.sh", "lost"]}, "found": {"command": "sh", "args": ["./server.sh", "found"], "cwd": "./"}}}'
    expect:
      server lost: failed
      server found: connected

- id: server-shape
  claim: A malformed server is dropped alone.
  measured: true
  date: 2026-12-25
  rules: [server-shape]
  dialect: [mcp:shape]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"number": {"command": "sh", "args": ["@SERVER@", "number"], "env": {"A": 1}}, "sound": {"command": "sh", "args": ["@SERVER@", "sound"]}}}'
    expect:
      server number: absent
      server sound: connected

- id: server-tool-lists
  claim: A legacy server offers only the tools in its enabled_tools, and none in its disabled_tools.
  measured: true
  date: 2026-12-25
  rules: [restriction-lost]

- id: text-tools
  claim: >-
    The model has no Task or AskUserQuestion tool. With gpt-5.5 it starts a subagent with spawn_agent, is refused
    request_user_input in the default mode, and has no update_plan.
  measured: true
  date: 2026-12-25
  rules: [reference-lost]
