create table if not exists orders (id bigint primary key, item varchar(200) not null);
create table if not exists reminders (order_id bigint primary key, item varchar(200) not null);
