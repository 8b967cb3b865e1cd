// Reads lines of "CONTRACT TYPE HEX", and prints what the generated code makes of each stream.
import * as shapes from "./shapes";

declare const require: (name: string) => unknown;
declare const console: { log(line: string): void };

interface Generated {
  readNdjson: typeof shapes.readNdjson;
  WireError: typeof shapes.WireError;
  VersionError: typeof shapes.VersionError;
  [name: `decode${string}`]: (json: string) => unknown;
  [name: `encode${string}`]: (message: unknown) => string;
}

async function verdict(generated: Generated, type: string, hex: string): Promise<string> {
  // Small chunks cut lines and characters in two.
  const chunks = (hex.match(/.{1,14}/g) ?? []).map((chunk) => Uint8Array.from(chunk.match(/../g) ?? [], (byte) => parseInt(byte, 16)));
  const messages: unknown[] = [];
  try {
    for await (const message of generated.readNdjson(chunks, generated[`decode${type}`]!)) messages.push(message);
  } catch (error) {
    if (!(error instanceof generated.WireError)) throw error;
    return `${error instanceof generated.VersionError ? "version" : "reject"} ${JSON.stringify(error.message)}`;
  }
  return ["accept", ...messages.map((message) => generated[`encode${type}`]!(message))].join("\t");
}

function produce(): void {
  // A consumer would read this as Tools and drop a field, but as a Base it has no unknown one.
  shapes.encodeOutcome({ tools: [], novel: 1 });
  try {
    // @ts-expect-error: the compiler refuses an unknown field, and so does the encoder.
    shapes.encodeTree({ left: { novel: 1 } });
  } catch (error) {
    if (error instanceof shapes.WireError && error.path === "/left/novel") return;
  }
  throw new Error("an unknown field got through");
}

async function main(): Promise<void> {
  produce();
  const fs = require("fs") as { readFileSync(fd: number, encoding: string): string };
  for (const line of fs.readFileSync(0, "utf8").trim().split("\n")) {
    const [contract = "", type = "", hex = ""] = line.split(" ");
    console.log(await verdict(require(`./${contract}`) as Generated, type, hex));
  }
}

void main();
