insert into events (id, name, venue, seats_left)
select 1, 'Cup final', 'arena', 80000 where not exists (select 1 from events where id = 1);

insert into events (id, name, venue, seats_left)
select 2, 'The Tempest', 'theatre', 2000 where not exists (select 1 from events where id = 2);
