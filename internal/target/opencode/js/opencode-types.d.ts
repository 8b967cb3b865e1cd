// The parts of OpenCode's interface for plugins that the module uses, and the shape of the module's data.

export type Action = 'allow' | 'ask' | 'deny';
/** For each tool, or pattern of tools, one action or an action for each pattern of its argument. The last that fits wins. */
export type Permission = Record<string, Action | Record<string, Action>>;

export interface Config {
  skills?: { paths?: string[] };
  agent?: Record<string, { prompt?: string; permission?: Permission } & Record<string, unknown>>;
  command?: Record<string, { template: string; description?: string }>;
  mcp?: Record<string, Record<string, unknown>>;
  permission?: Permission;
}

/** An agent or a command in the data file. */
export interface Entry {
  file?: string;
  template?: string;
  description?: string;
  permission?: Permission;
  steps?: number;
  'disable-model-invocation'?: boolean;
}

export interface Part {
  id?: string;
  type: string;
  text?: string;
  prompt?: string;
  synthetic?: boolean;
  metadata?: Record<string, unknown>;
  auto?: boolean;
  callID?: string;
  state?: { status: string; error?: string };
}

export interface Model {
  providerID: string;
  modelID: string;
}

export interface Message {
  info: {
    id: string;
    sessionID: string;
    role: 'user' | 'assistant';
    agent?: string;
    model?: Model;
    error?: unknown;
    finish?: string;
    summary?: unknown;
  };
  parts: Part[];
}

export interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
}

/** A built-in tool gives output, and a server's tool content. */
export interface Result {
  output?: string;
  content?: { type: string; text?: string }[];
  metadata?: { exit?: number | null; sessionId?: string; background?: boolean };
}

export interface Event {
  type: string;
  properties: { id?: string; sessionID?: string; status?: { type: string; message?: string } };
}

type Call<Request, Data = unknown> = (request: Request) => Promise<{ data?: Data }>;
type InSession = { path: { id: string } };

export interface Client {
  session: {
    get: Call<InSession, { parentID?: string }>;
    messages: Call<InSession & { query?: { limit: number } }, Message[]>;
    prompt: Call<InSession & { body: { agent?: string; model?: Model; parts: Part[] } }, Message>;
  };
  app: { agents: Call<void, { name: string; native?: boolean }[]> };
  command: { list: Call<void, { name: string; source?: string; template: unknown }[]> };
  mcp: { status: Call<void> };
  tui: { showToast: Call<{ body: { message: string; variant: string; duration: number } }> };
  postSessionIdPermissionsPermissionId: Call<{ path: { id: string; permissionID: string }; body: { response: 'reject' } }>;
}
