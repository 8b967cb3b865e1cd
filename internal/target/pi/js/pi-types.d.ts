// The part of pi's extension API that the module uses. It is for the type checker, and is not shipped.

export type Input = Record<string, unknown>;

export interface Block {
  type: string;
  text?: string;
}

export interface Message {
  role: string;
  content?: string | Block[];
}

interface Call {
  toolName: string;
  toolCallId: string;
  input: Input;
}

export interface Events {
  session_start: { reason: string };
  input: { text: string; source: string; streamingBehavior?: string };
  before_agent_start: { systemPromptOptions: { sections: Record<string, string> } };
  message_end: { message: Message };
  tool_call: Call;
  tool_result: Call & { content: Block[]; isError: boolean; structuredContent?: { exit_code?: number } };
  agent_before_settle: { outcome: string; entries: object[] };
  session_before_compact: { reason: string };
  session_compact: { reason: string };
  session_shutdown: { reason: string };
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  model?: { id: string };
  sessionManager: { getSessionId(): string; getBranch(): { message?: Message }[] };
  ui: { notify(text: string, level: string): void; confirm(title: string, text: string): Promise<boolean> };
  abort(): void;
}

export interface Api {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], ctx: Context) => unknown): void;
  registerMcpServer(name: string, config: object): void;
  sendMessage(message: object, options: { deliverAs?: string; triggerTurn?: boolean }): void;
  getCommands(): { name: string; source: string; sourceInfo: { path: string } }[];
}
