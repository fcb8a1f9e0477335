CREATE TABLE installation (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  -- The hash of the token in the link that creates the first admin.
  setup_hash bytea
);
INSERT INTO installation DEFAULT VALUES;

CREATE DOMAIN account_role AS text CHECK (VALUE IN ('admin', 'operator', 'viewer'));

CREATE TABLE users (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  name text NOT NULL,
  role account_role NOT NULL,
  password_hash text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX users_by_name ON users (lower(name));

CREATE TABLE sessions (
  hash bytea PRIMARY KEY,
  user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
  expires_at timestamptz NOT NULL
);

CREATE TABLE api_tokens (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  hash bytea NOT NULL UNIQUE,
  name text NOT NULL,
  role account_role NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE cameras (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  name text NOT NULL,
  shown_url text NOT NULL,
  sealed_url bytea NOT NULL,
  demo text CHECK (demo IN ('simulated', 'recording')),
  -- What a demo camera plays, so that it is the same camera on the next start.
  demo_source text UNIQUE,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  removed_at timestamptz
);

CREATE TABLE camera_health (
  camera_id uuid PRIMARY KEY REFERENCES cameras,
  status text NOT NULL DEFAULT 'connecting',
  problem text,
  width integer,
  height integer,
  analysed bigint NOT NULL DEFAULT 0,
  skipped bigint NOT NULL DEFAULT 0,
  dropped bigint NOT NULL DEFAULT 0,
  tracks bigint NOT NULL DEFAULT 0,
  reported_at timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 50);

-- One unbroken watch of one camera by one ingest process.
CREATE TABLE leases (
  number integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  camera_id uuid NOT NULL REFERENCES cameras,
  taken_at timestamptz NOT NULL DEFAULT now(),
  -- The sequence numbers of the observations already written.
  written int4multirange NOT NULL DEFAULT '{}'
);

CREATE TABLE violations (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  camera_id uuid NOT NULL REFERENCES cameras,
  lease integer NOT NULL REFERENCES leases,
  track integer NOT NULL,
  zone text NOT NULL,
  kind text NOT NULL,
  started_at timestamptz(3) NOT NULL,
  last_seen_at timestamptz(3) NOT NULL,
  ended boolean NOT NULL,
  box double precision[] NOT NULL,
  width integer NOT NULL,
  height integer NOT NULL,
  -- A path within the media folder.
  snapshot text,
  -- Of the newest observation written, since they can arrive out of order.
  sequence integer NOT NULL,
  revision integer NOT NULL DEFAULT 1,
  written_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (lease, track, zone, kind)
);
CREATE INDEX violations_by_time ON violations (started_at, id);
CREATE INDEX violations_by_camera ON violations (camera_id, started_at, id);
CREATE INDEX violations_open ON violations (camera_id) WHERE NOT ended;

CREATE TABLE violation_minutes (
  violation_id uuid NOT NULL REFERENCES violations,
  minute timestamptz NOT NULL,
  seconds double precision NOT NULL,
  PRIMARY KEY (violation_id, minute)
);

CREATE TABLE exposure (
  camera_id uuid NOT NULL REFERENCES cameras,
  minute timestamptz NOT NULL,
  zone text NOT NULL,
  item text NOT NULL,
  verdict text NOT NULL,
  seconds double precision NOT NULL,
  PRIMARY KEY (camera_id, minute, zone, item, verdict)
);

CREATE TABLE coverage (
  camera_id uuid NOT NULL REFERENCES cameras,
  minute timestamptz NOT NULL,
  seconds double precision NOT NULL,
  PRIMARY KEY (camera_id, minute)
);
