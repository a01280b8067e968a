-- A table as format version 1 left it. Never edit it: a new format gets a new file, and must still open this one.
CREATE TABLE deadline_idempotency (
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
CREATE INDEX deadline_idempotency_expiry ON deadline_idempotency (expires_at);
CREATE TABLE deadline_idempotency_format (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO deadline_idempotency_format VALUES (1);
INSERT INTO deadline_idempotency VALUES
('da25910b2e6b7e6ff7799504547fe0f8a16c0785299217995ac50618dc72a9c7',
 'd6eb965dc7f593e1dcec0cfc4f148ab4a94b3c150b04ae1cd02e4c545a2870e0',
 1, 'ANSWERED', 1, 32503680000000, 201, decode('436f6e74656e742d547970653a20746578742f706c61696e0a4c6f636174696f6e3a202f6f72646572732f370a', 'hex'), decode('6f726465722037', 'hex')),
('e9822c77feb364c2b61aae7288904503830bfcbb25436e30deceefc0ed7ebad0',
 'd6eb965dc7f593e1dcec0cfc4f148ab4a94b3c150b04ae1cd02e4c545a2870e0',
 2, 'ERROR_PAGE', 1, 32503680000000, 404, decode('', 'hex'), decode('', 'hex')),
('3748a2849aa05ad4e92205c48b5114656f45052736f36c465ad410902f20ea3f',
 'd6eb965dc7f593e1dcec0cfc4f148ab4a94b3c150b04ae1cd02e4c545a2870e0',
 3, 'NOT_KEPT', 1, 32503680000000, 200, decode('', 'hex'), decode('', 'hex')),
('c4340f27976b541fb5886f9b8c42f0c4f94a103788a5c27de46fa24f42f8bd62',
 'd6eb965dc7f593e1dcec0cfc4f148ab4a94b3c150b04ae1cd02e4c545a2870e0',
 4, 'RUNNING', 1, 32503680000000, NULL, NULL, NULL);
