create table entry (id identity primary key, customer varchar(40), step varchar(40));
