create table if not exists orders (
    id       uuid primary key,
    event_id bigint       not null,
    customer varchar(100) not null,
    seats    integer      not null
);
