-- Idempotency keys, format version 1. Times are epoch milliseconds on the database's clock.
CREATE TABLE IF NOT EXISTS deadline_idempotency (
    id VARCHAR(64) CHARACTER SET ascii NOT NULL PRIMARY KEY,
    fingerprint VARCHAR(64) CHARACTER SET ascii NOT NULL,
    fence BIGINT NOT NULL,
    state VARCHAR(16) NOT NULL,
    lease_until BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    status INTEGER,
    headers LONGBLOB,
    body LONGBLOB,
    INDEX deadline_idempotency_expiry (expires_at)
) ENGINE = InnoDB;
CREATE TABLE IF NOT EXISTS deadline_idempotency_format (version INTEGER NOT NULL PRIMARY KEY) ENGINE = InnoDB;
INSERT INTO deadline_idempotency_format (version)
SELECT 1 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM deadline_idempotency_format);
