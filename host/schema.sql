-- Times are Unix milliseconds. The key of a message or an event is its thread
-- shifted left by 32 bits, plus its number in that thread. A thread is then one
-- range of the table, and a send has no secondary index to write.

CREATE TABLE secret (key BLOB NOT NULL) STRICT;

CREATE TABLE grants (
  instance   TEXT NOT NULL,
  capability TEXT NOT NULL,
  granted    INTEGER NOT NULL,
  preset     INTEGER NOT NULL,
  revision   INTEGER NOT NULL, -- the instance's grant revision when this row last changed
  PRIMARY KEY (instance, capability)
) STRICT, WITHOUT ROWID;

CREATE TABLE threads (
  id      INTEGER PRIMARY KEY CHECK (id < 1 << 31),
  name    TEXT NOT NULL UNIQUE,
  trimmed INTEGER NOT NULL DEFAULT 0 -- the last sequence that retention removed
) STRICT;

CREATE TABLE handles (
  id              INTEGER PRIMARY KEY,
  token           TEXT NOT NULL UNIQUE,
  instance        TEXT NOT NULL,
  thread          INTEGER NOT NULL,
  may_send        INTEGER NOT NULL,
  may_subscribe   INTEGER NOT NULL,
  whisper_targets TEXT NOT NULL, -- a JSON array
  connector       TEXT NOT NULL,
  chat            TEXT NOT NULL,
  revoked         INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE messages (
  key            INTEGER PRIMARY KEY,
  sequence       INTEGER NOT NULL, -- 0 for a whisper
  handle         INTEGER NOT NULL, -- what it was sent through; 0 when the host posted it
  handle_revoked INTEGER NOT NULL DEFAULT 0, -- the message's own handle
  envelope       TEXT NOT NULL     -- JSON, at revision 1
) STRICT;

CREATE TABLE appends (
  message       INTEGER NOT NULL,
  revision      INTEGER NOT NULL,
  sequence      INTEGER NOT NULL, -- 0 on a whisper
  operation     TEXT NOT NULL,
  base_revision INTEGER NOT NULL,
  at            INTEGER NOT NULL,
  elements      TEXT NOT NULL,    -- JSON
  UNIQUE (message, revision)
) STRICT;

CREATE TABLE events (
  key      INTEGER PRIMARY KEY,
  message  INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  at       INTEGER NOT NULL
) STRICT;

CREATE TABLE receipts (
  instance TEXT NOT NULL,
  key      TEXT NOT NULL,
  message  INTEGER NOT NULL,
  at       INTEGER NOT NULL,
  PRIMARY KEY (instance, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE subscriptions (
  handle    INTEGER PRIMARY KEY,
  acked     INTEGER NOT NULL,
  discarded INTEGER NOT NULL DEFAULT 0 -- the last sequence that this subscriber gave up
) STRICT;
