ALTER TABLE cameras ADD COLUMN zones jsonb NOT NULL DEFAULT '[]';

-- People to teach a uniform with. Heads are blanked out before they get here.
CREATE TABLE crops (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  -- Null if it was uploaded.
  camera_id uuid REFERENCES cameras,
  -- Shared by the crops of one track or one photo.
  origin text NOT NULL,
  taken_at timestamptz(3) NOT NULL DEFAULT now(),
  jpeg bytea NOT NULL,
  box double precision[] NOT NULL,
  -- The model that last looked at it. The embedding is null if that could see no garment.
  embedder text,
  embedding real[]
);
CREATE INDEX crops_by_time ON crops (taken_at);

CREATE TABLE uniforms (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  name text NOT NULL,
  -- The model that it was learnt with, or null while there are marks that have not been learnt.
  embedder text,
  lesson jsonb,
  accuracy double precision,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX uniforms_by_name ON uniforms (lower(name));

-- Every mark given, so that the last can be undone. A crop's newest one counts.
CREATE TABLE marks (
  number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  uniform_id uuid NOT NULL REFERENCES uniforms ON DELETE CASCADE,
  crop_id uuid NOT NULL REFERENCES crops,
  mark text NOT NULL CHECK (mark IN ('ours', 'not_ours', 'worn_wrongly'))
);
CREATE INDEX marks_by_crop ON marks (crop_id);

CREATE VIEW current_marks AS
  SELECT DISTINCT ON (uniform_id, crop_id) * FROM marks ORDER BY uniform_id, crop_id, number DESC;
