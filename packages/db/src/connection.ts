import postgres from 'postgres';

export type Database = postgres.Sql;
export type Transaction = postgres.TransactionSql;

export function connect(url: string, connections = 4): Database {
  return postgres(url, {
    max: connections,
    connect_timeout: 5,
    max_lifetime: null,
    backoff: () => 0.5,
    onnotice: () => {},
    transform: { column: { from: postgres.toCamel } },
  });
}

export function disconnect(sql: Database): Promise<void> {
  return sql.end({ timeout: 2 });
}

export function isReachable(sql: Database): Promise<boolean> {
  return sql`SELECT 1`.then(
    () => true,
    () => false,
  );
}
