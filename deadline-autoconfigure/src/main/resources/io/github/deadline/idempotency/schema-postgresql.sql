-- Idempotency keys, format version 1. Times are epoch milliseconds on the database's clock.
CREATE TABLE IF NOT EXISTS deadline_idempotency (
    id VARCHAR(64) NOT NULL PRIMARY KEY,
    fingerprint VARCHAR(64) NOT NULL,
    fence BIGINT NOT NULL,
    state VARCHAR(16) NOT NULL,
    lease_until BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    status INTEGER,
    headers BYTEA,
    body BYTEA
);
CREATE INDEX IF NOT EXISTS deadline_idempotency_expiry ON deadline_idempotency (expires_at);
CREATE TABLE IF NOT EXISTS deadline_idempotency_format (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO deadline_idempotency_format (version)
SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM deadline_idempotency_format);
