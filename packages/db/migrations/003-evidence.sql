CREATE TABLE sites (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  name text NOT NULL,
  time_zone text NOT NULL,
  blur_evidence boolean NOT NULL DEFAULT false,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  removed_at timestamptz
);
CREATE UNIQUE INDEX sites_by_name ON sites (lower(name)) WHERE removed_at IS NULL;
INSERT INTO sites (name, time_zone) VALUES ('Main site', current_setting('banksman.time_zone'));

ALTER TABLE installation
  ADD COLUMN recording_hours integer NOT NULL DEFAULT 24,
  ADD COLUMN evidence_days integer DEFAULT 30,
  ADD COLUMN record_days integer,
  ADD COLUMN min_free_gigabytes double precision NOT NULL DEFAULT 2;
-- Snapshots that were stored with no time limit do not get one unasked.
UPDATE installation SET evidence_days = NULL
WHERE EXISTS (SELECT FROM violations WHERE snapshot IS NOT NULL);

ALTER TABLE cameras
  ADD COLUMN site_id uuid REFERENCES sites,
  ADD COLUMN shown_sub_url text,
  ADD COLUMN sealed_sub_url bytea,
  ADD COLUMN paused boolean NOT NULL DEFAULT false,
  -- A coarse outline of what the camera should see, and how often someone has accepted a new one.
  ADD COLUMN view bytea,
  ADD COLUMN view_number integer NOT NULL DEFAULT 0;
UPDATE cameras SET site_id = (SELECT id FROM sites), zones = (
  SELECT coalesce(jsonb_agg(zone || jsonb_build_object('mask', false, 'rules', (
    SELECT coalesce(jsonb_agg(rule || jsonb_build_object('schedule', '[]'::jsonb, 'severity',
      CASE rule->>'type' WHEN 'no_entry' THEN 'high' ELSE 'medium' END) ORDER BY place), '[]')
    FROM jsonb_array_elements(zone->'rules') WITH ORDINALITY AS rules (rule, place)
  )) ORDER BY place), '[]')
  FROM jsonb_array_elements(zones) WITH ORDINALITY AS listed (zone, place));
ALTER TABLE cameras ALTER COLUMN site_id SET NOT NULL;

ALTER TABLE camera_health
  ADD COLUMN readings jsonb NOT NULL DEFAULT '{}',
  ADD COLUMN last_error text,
  ADD COLUMN last_error_at timestamptz;

-- Every privacy mask that a camera has had. What was filmed under one stays hidden when it is gone.
CREATE TABLE masks (
  camera_id uuid NOT NULL REFERENCES cameras,
  polygon jsonb NOT NULL,
  during tstzrange NOT NULL DEFAULT tstzrange(now(), NULL)
);
CREATE INDEX masks_by_camera ON masks (camera_id);

CREATE TABLE faults (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  camera_id uuid NOT NULL REFERENCES cameras,
  kind text NOT NULL,
  message text NOT NULL,
  started_at timestamptz(3) NOT NULL,
  ended_at timestamptz(3)
);
CREATE UNIQUE INDEX faults_open ON faults (camera_id, kind) WHERE ended_at IS NULL;
CREATE INDEX faults_by_time ON faults (started_at, id);

CREATE TABLE segments (
  path text PRIMARY KEY,
  camera_id uuid NOT NULL REFERENCES cameras,
  run uuid NOT NULL,
  during tstzrange NOT NULL,
  playable boolean NOT NULL,
  people integer NOT NULL,
  -- Past its own time, and kept because a violation's clip is cut from it.
  held boolean NOT NULL DEFAULT false
);
CREATE INDEX segments_by_time ON segments USING gist (during);
CREATE INDEX segments_by_camera ON segments (camera_id);
CREATE INDEX segments_to_expire ON segments (upper(during)) WHERE NOT held;

ALTER TABLE violations
  ADD COLUMN severity text NOT NULL DEFAULT 'medium',
  ADD COLUMN pinned boolean NOT NULL DEFAULT false,
  -- The row stays a while, so that news of the violation cannot bring it back.
  ADD COLUMN erased boolean NOT NULL DEFAULT false,
  ADD COLUMN keeps_evidence boolean NOT NULL DEFAULT true,
  ADD COLUMN clarity real NOT NULL DEFAULT 0,
  ADD COLUMN snapshot_at timestamptz(3),
  ADD COLUMN snapshot_blurred boolean NOT NULL DEFAULT false,
  -- The part of the recording that is its clip, until that is replaced by a blurred file.
  ADD COLUMN clip_span tstzrange,
  ADD COLUMN blurred_clip text,
  -- When its evidence can next be blurred, should its site ask. Null once it has been.
  ADD COLUMN blur_due timestamptz DEFAULT now();
UPDATE violations SET severity = 'high' WHERE kind = 'intrusion';
CREATE INDEX violations_by_clip ON violations USING gist (clip_span) WHERE clip_span IS NOT NULL;
CREATE INDEX violations_by_snapshot ON violations (snapshot) WHERE snapshot IS NOT NULL;
CREATE INDEX violations_to_expire ON violations (started_at) WHERE keeps_evidence AND NOT pinned;
CREATE INDEX violations_to_blur ON violations (camera_id, blur_due) WHERE blur_due IS NOT NULL;
CREATE INDEX violations_with_clips ON violations (started_at)
  WHERE clip_span IS NOT NULL OR blurred_clip IS NOT NULL;
CREATE INDEX violations_erased ON violations (written_at) WHERE erased;

-- What is left of violations that have been erased or have expired.
CREATE TABLE violation_totals (
  camera_id uuid NOT NULL REFERENCES cameras,
  minute timestamptz NOT NULL,
  zone text NOT NULL,
  kind text NOT NULL,
  -- How many started in this minute.
  violations integer NOT NULL,
  seconds double precision NOT NULL,
  PRIMARY KEY (camera_id, minute, zone, kind)
);

-- Long work on a video file: an export to write, or an upload to scan.
CREATE TABLE tasks (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  kind text NOT NULL CHECK (kind IN ('export', 'upload')),
  state text NOT NULL CHECK (state IN ('receiving', 'waiting', 'working', 'done', 'failed')),
  path text NOT NULL,
  camera_id uuid REFERENCES cameras,
  violation_id uuid,
  request jsonb NOT NULL,
  result jsonb,
  progress real NOT NULL DEFAULT 0,
  problem text,
  attempts integer NOT NULL DEFAULT 0,
  touched_at timestamptz NOT NULL DEFAULT now(),
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

-- Media is deleted only by way of this table, so only what a row has named can ever go.
CREATE TABLE loose_files (path text PRIMARY KEY);

CREATE FUNCTION loosen_file() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO loose_files VALUES (OLD.path) ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;
CREATE TRIGGER loosen AFTER DELETE ON segments FOR EACH ROW EXECUTE FUNCTION loosen_file();
CREATE TRIGGER loosen AFTER DELETE ON tasks FOR EACH ROW EXECUTE FUNCTION loosen_file();

CREATE FUNCTION loosen_evidence() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO loose_files
  SELECT was FROM (VALUES (OLD.snapshot, NEW.snapshot), (OLD.blurred_clip, NEW.blurred_clip))
    AS files (was, becomes)
  WHERE was IS NOT NULL AND was IS DISTINCT FROM becomes
  ON CONFLICT DO NOTHING;
  IF OLD.clip_span IS NOT NULL AND NEW.clip_span IS NULL THEN
    UPDATE segments SET held = false
    WHERE held AND camera_id = OLD.camera_id AND during && OLD.clip_span;
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER loosen AFTER DELETE OR UPDATE OF snapshot, blurred_clip, clip_span ON violations
  FOR EACH ROW EXECUTE FUNCTION loosen_evidence();
