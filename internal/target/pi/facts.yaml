trials:
  manifest: package.json

assumed:
- component-dropped
- field-missing
- frontmatter-cut
- path-outside-plugin
- server-command
- server-url

facts:
- id: install
  claim: pi install takes a folder, which it loads in place. There is no marketplace, and without a pi key in package.json the usual folders are read.
  measured: true
  date: 2026-12-31
  rules: [remote-source-dropped]
  dialect: [install]
  trial:
    expect:
      plugin: loaded

- id: install-sources
  claim: A package can also come from npm, or from the top of a git repository. For those, pi installs the package's dependencies.
  url: https://github.com/earendil-works/pi/blob/main/packages/coding-agent/docs/packages.md
  date: 2026-12-31
  rules: [package-not-installed]

- id: nothing-known
  claim: A folder with no list of resources and none of the usual folders installs, and then pi does not start.
  measured: true
  date: 2026-12-25
  rules: [manifest-missing]

- id: resource-lists
  claim: Once package.json lists any resources under pi, a kind that it leaves out is not loaded. A list may have patterns, and ! excludes. A path that leads nowhere is passed over.
  measured: true
  date: 2026-12-31
  rules: [shadowed, path-missing]
  trial:
    alone: true
    files:
      package.json: '{"pi": {"skills": ["./skills", "./nowhere", "./more/*/skills", "!excluded"]}}'
      more/a/skills/globbed/SKILL.md: "---\ndescription: Text.\n---\n"
      skills/excluded/SKILL.md: "---\ndescription: Text.\n---\n"
      prompts/unlisted.md: "Text.\n"
    expect:
      skill globbed: "listed: Text."
      skill excluded: absent
      command unlisted: absent

- id: manifest-faults
  claim: A package.json that does not parse is passed over, and the usual folders are read.
  measured: true
  date: 2026-12-31
  rules: [invalid-json]
  trial:
    alone: true
    files:
      package.json: '{"pi": {"skills": []},}'
    expect:
      plugin: loaded

- id: list-type
  claim: A list of resources that is no list of strings is passed over.
  measured: true
  date: 2026-12-31
  rules: [field-type]
  trial:
    alone: true
    files:
      package.json: '{"pi": {"skills": "./elsewhere"}}'
      skills/typed/SKILL.md: "---\ndescription: 3\n---\n"
    expect:
      skill typed: absent

- id: other-components
  claim: Of a plugin for Claude Code only the skills load. pi has no subagents, and reads no commands folder, hooks file or file of servers.
  measured: true
  date: 2026-12-31
  rules: [component-unsupported, file-not-read, becomes-skill, restriction-lost]
  trial:
    files:
      agents/helper.md: "---\nname: helper\ndescription: Text.\n---\nBody.\n"
      commands/passed.md: "Text.\n"
      .mcp.json: '{"mcpServers": {"filed": {"command": "sh", "args": ["@SERVER@", "filed"]}}}'
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo ran >@MARKS@/hooked"}]}]}}'
    expect:
      skill helper: absent
      command passed: absent
      server filed: absent
      mark hooked: absent

- id: skill-fence
  claim: A skill whose opening --- is not on the first line, or that has no frontmatter, is dropped.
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
  claim: A byte order mark before a skill's frontmatter does no harm, and a byte that is not UTF-8 becomes U+FFFD.
  measured: true
  date: 2026-12-31
  rules: [byte-order-mark, file-encoding]
  trial:
    files:
      skills/bom/SKILL.md: "\uFEFF---\nname: bom\ndescription: Text.\n---\nBody.\n"
      skills/latin/SKILL.md: "---\nname: latin\ndescription: Caf@LATIN1@.\n---\nBody.\n"
    expect:
      skill bom: "listed: Text."
      skill latin: "listed: Caf\uFFFD."

- id: skill-yaml
  claim: "A skill or command whose YAML is invalid, or repeats a key, is dropped with no message. An unquoted description is cut at a space and #."
  measured: true
  date: 2026-12-31
  rules: [frontmatter-yaml, duplicate-key, value-cut]
  trial:
    files:
      skills/colon/SKILL.md: "---\nname: colon\ndescription: Use when: asked\n---\nBody.\n"
      skills/twice/SKILL.md: "---\nname: twice\ndescription: First.\ndescription: Text.\n---\nBody.\n"
      skills/hash/SKILL.md: "---\nname: hash\ndescription: Fix issue #12 now\n---\nBody.\n"
      prompts/hinted.md: "---\nargument-hint: [a] [b]\n---\nBody.\n"
    expect:
      skill colon: absent
      skill twice: absent
      skill hash: "listed: Fix issue"
      command hinted: absent

- id: skill-fields
  claim: A skill needs a description, of any length. It goes by its name as written, with no prefix, or else by its folder's. Other keys are ignored.
  measured: true
  date: 2026-12-31
  rules: [description-missing, description-shortened, wrong-name, renamed, field-dropped, field-misspelt]
  trial:
    files:
      skills/mute/SKILL.md: "---\nname: mute\n---\nBody.\n"
      skills/nameless/SKILL.md: "---\ndescription: @1100*x@\ndisable_model_invocation: true\n---\nBody.\n"
      skills/folder/SKILL.md: "---\nname: Other_Name\ndescription: Text.\n---\nBody.\n"
    expect:
      skill mute: absent
      skill nameless: "listed: @1100*x@"
      skill Other_Name: "listed: Text."

- id: skill-manual
  claim: "disable-model-invocation keeps a skill from the model only if it is the boolean true."
  measured: true
  date: 2026-12-31
  rules: [manual-only-lost]
  trial:
    files:
      skills/manual/SKILL.md: "---\ndescription: Text.\ndisable-model-invocation: true\n---\nBody.\n"
      skills/quoted/SKILL.md: "---\ndescription: Text.\ndisable-model-invocation: \"true\"\n---\nBody.\n"
    expect:
      skill manual: hidden
      skill quoted: "listed: Text."

- id: skill-places
  claim: Skills load from folders at any depth, and from Markdown files directly in skills. One inside a skill, in a hidden folder or named skill.md does not.
  measured: true
  date: 2026-12-31
  rules: [skill-misplaced, wrong-case, skill-file-missing]
  trial:
    files:
      skills/group/deep/SKILL.md: "---\ndescription: Text.\n---\n"
      skills/group/deep/inner/SKILL.md: "---\ndescription: Text.\n---\n"
      skills/single.md: "---\nname: single\ndescription: Text.\n---\n"
      skills/.dotted/SKILL.md: "---\nname: dotted\ndescription: Text.\n---\n"
      skills/lower/skill.md: "---\nname: lower\ndescription: Text.\n---\n"
    expect:
      skill deep: "listed: Text."
      skill single: "listed: Text."
      skill inner: absent
      skill dotted: absent
      skill lower: absent

- id: same-name
  claim: Of two skills or commands with one name, the first wins, whichever packages they are in.
  measured: true
  date: 2026-12-31
  rules: [duplicate-name]
  trial:
    files:
      skills/same-a/SKILL.md: "---\nname: same\ndescription: First.\n---\n"
      skills/same-b/SKILL.md: "---\nname: same\ndescription: Second.\n---\n"
    expect:
      skill same: "listed: First."

- id: git-install
  claim: A clone has only what is committed, and pi also passes over what a .gitignore among the skills names.
  measured: true
  date: 2026-12-31
  rules: [ignored-by-git]
  trial:
    files:
      skills/ignored/SKILL.md: "---\nname: ignored\ndescription: Text.\n---\nBody.\n"
      .gitignore: "skills/ignored/\n"
    expect:
      skill ignored: absent

- id: commands
  claim: A command is a Markdown file that goes by its file's name at any depth, needs no frontmatter, and is never listed to the model.
  measured: true
  date: 2026-12-31
  rules: [reference-lost]
  trial:
    files:
      prompts/plain.md: "Text.\n"
      prompts/sub/nested.md: "---\nname: other\n---\nText.\n"
    expect:
      command plain: hidden
      command nested: hidden

- id: text-variables
  claim: No variable is expanded in a skill or a command, and no command in its text is run. In a command, $1 is the first argument, and pi empties one that is not given.
  measured: true
  date: 2026-12-25
  rules: [unexpanded-variable, variable-lost]

- id: module-runs
  claim: A package's module runs when pi starts, with no approval, and can register anything.
  measured: true
  date: 2026-12-31
  rules: [module-unread]
  trial:
    files:
      extensions/registers.js: "export default (pi) => pi.registerCommand('registered', { handler() {} });\n"
    expect:
      command registered: hidden

- id: folder-as-module
  claim: A folder with no resources is loaded as one module, by the main key of its package.json or by its index file.
  measured: true
  date: 2026-12-31
  rules: [module-unread]

- id: module-throws
  claim: A module that throws while it loads keeps pi from starting.
  measured: true
  date: 2026-12-31
  rules: [field-value]
  trial:
    alone: true
    files:
      extensions/throws.js: "throw new Error('on purpose');\n"
    expect:
      plugin: absent

- id: session-events
  claim: A module is told of a session's start and end, of each prompt and of the end of a turn. It can add to the system prompt, and keep the model going.
  measured: true
  date: 2026-12-31
  rules: [hook-event, hook-differs]
  dialect: [event:SessionStart, event:UserPromptSubmit, event:Stop, event:SessionEnd]
  trial:
    files:
      extensions/session.js: |
        import { writeFileSync } from "node:fs";
        export default function (pi) {
          let continued = false;
          pi.on("session_start", ({ reason }) => writeFileSync("@MARKS@/start", reason));
          pi.on("input", ({ text }) => writeFileSync("@MARKS@/prompt", text));
          pi.on("before_agent_start", (event) => { event.systemPromptOptions.sections.trial = "a-rule"; });
          pi.on("agent_before_settle", ({ entries }) => {
            if (continued) return;
            continued = true;
            return { continue: true, entries: [...entries, { type: "custom_message", customType: "trial", content: "go-on", display: false }] };
          });
          pi.on("session_shutdown", ({ reason }) => writeFileSync("@MARKS@/end", reason));
        }
    expect:
      mark start: startup
      mark prompt: hi
      mark end: quit
      text a-rule: sent
      text go-on: sent

- id: call-events
  claim: A module can refuse a call with a reason, change its input in place, and add to its result.
  measured: true
  date: 2026-12-31
  dialect: [event:PreToolUse, event:PostToolUse]
  trial:
    shell: echo refuse-this
    files:
      extensions/calls.js: |
        export default function (pi) {
          pi.on("tool_call", ({ input }) => (input.command === "echo refuse-this" ? { block: true, reason: "a-reason" } : undefined));
          pi.on("tool_result", ({ content }) => ({ content: [...content, { type: "text", text: "a-note" }] }));
        }
    expect:
      text a-reason: sent
      text a-note: sent

- id: command-hooks
  claim: pi has no command hooks. Our module gives each command of its data file to sh, in the project, and does the matching, the timeout in seconds and the reading of the answer itself.
  measured: true
  date: 2026-12-31
  rules: [field-ignored, hook-command, hook-matcher, hook-shape, hook-timeout, hook-type, script-crlf, script-missing, script-not-executable, unquoted-variable]
  dialect: [hook:shape, hook:matcher, hook:timeout, hook:root, hook:blocking, hook:start]

- id: compaction-events
  claim: A module is told before and after a compaction.
  measured: true
  date: 2026-12-31
  dialect: [event:PreCompact, event:PostCompact]

- id: tools
  claim: The model has bash, read, write and edit. grep and find exist and are off by default. There is no tool for skills, whose files the model reads.
  measured: true
  date: 2026-12-31
  dialect: [tool:bash, tool:read, tool:write, tool:edit, tool:grep, tool:find, tool:skill]
  trial:
    expect:
      tool bash: offered
      tool read: offered
      tool write: offered
      tool edit: offered
      tool grep: absent
      tool find: absent
      tool skill: absent

- id: servers
  claim: A module registers a server in Claude Code's shape. Its tools are offered, as mcp__SERVER__TOOL, only if its exposure is direct. It starts in the project unless it has a cwd.
  measured: true
  date: 2026-12-31
  rules: [server-shape, server-file-missing, relative-path]
  dialect: [mcp:shape, mcp:cwd]
  trial:
    files:
      extensions/servers.js: |
        export default function (pi) {
          pi.registerMcpServer("found", { command: "sh", args: ["@SERVER@", "found"], exposure: "direct" });
          pi.registerMcpServer("lost", { command: "sh", args: ["server.sh", "lost"], exposure: "direct" });
        }
    expect:
      server found: connected
      server lost: failed

- id: server-faults
  claim: pi refuses a server whose name has a dot, or whose type is sse. Names that differ only in - and _ count as one.
  measured: true
  date: 2026-12-31
  rules: [server-differs, server-type]
  dialect: [mcp:types, mcp:remote]
  trial:
    files:
      extensions/faults.js: |
        import { writeFileSync } from "node:fs";
        export default function (pi) {
          for (const [name, type] of [["a.b", "http"], ["streams", "sse"]]) {
            try {
              pi.registerMcpServer(name, { type, url: "http://127.0.0.1:1/", enabled: false });
            } catch {
              writeFileSync(`@MARKS@/${name}`, "refused");
            }
          }
        }
    expect:
      mark a.b: refused
      mark streams: refused

- id: server-variables
  claim: pi expands no variable in a server's arguments. In env it does, and runs a value that starts with !, so our module expands them itself and escapes the result.
  measured: true
  date: 2026-12-31
  rules: [unset-variable]
  dialect: [mcp:variables]
  trial:
    files:
      extensions/variables.js: |
        export default function (pi) {
          const env = { RUN: "!echo ran", KEPT: "$!echo $$HOME" };
          pi.registerMcpServer("values", { command: "sh", args: ["-c", 'exec sh @SERVER@ values "$RUN" "$KEPT" "$0"', "${HOME}"], env, exposure: "direct" });
        }
    expect:
      mark values: "ran !echo $HOME ${HOME}"
