import type { SqlDriverAdapter, SqlDriverAdapterFactory, SqlQueryable } from "@prisma/driver-adapter-utils";
import { queryNarrower, type Scope } from "./narrow-query";
import { withoutAddresses } from "./visitor-fields";

/** Statements that never reach the database. Between the two, a transaction sees every row. */
export const WIDEN = "-- see every row";
export const NARROW = "-- see the reader's rows";

/** Prisma's driver, with every read narrowed to the scope, if there is one. */
export function scopedAdapter(factory: SqlDriverAdapterFactory, scope: Scope | null): SqlDriverAdapterFactory {
  const narrow = scope && queryNarrower(scope);

  function scoped<Inner extends SqlQueryable>(inner: Inner, isTransaction: boolean): Inner {
    let widenings = 0;
    const narrowed: Pick<SqlQueryable, "queryRaw" | "executeRaw"> = {
      async queryRaw(query): ReturnType<SqlQueryable["queryRaw"]> {
        if (!narrow || widenings > 0) return inner.queryRaw(query);
        const result = await inner.queryRaw({ ...query, sql: narrow(query.sql) });
        return scope.isVisitor ? { ...result, rows: withoutAddresses(result.rows) } : result;
      },
      async executeRaw(query): Promise<number> {
        if (query.sql !== WIDEN && query.sql !== NARROW) return inner.executeRaw(query);
        if (scope && !isTransaction)
          throw new Error("Only a transaction can be widened: other requests share the client.");
        widenings += query.sql === WIDEN ? 1 : -1;
        return 0;
      },
    };
    return Object.assign(Object.create(inner), narrowed);
  }

  return {
    provider: factory.provider,
    adapterName: factory.adapterName,
    async connect(): Promise<SqlDriverAdapter> {
      const adapter = await factory.connect();
      const startTransaction: SqlDriverAdapter["startTransaction"] = async (level) =>
        scoped(await adapter.startTransaction(level), true);
      return Object.assign(scoped(adapter, false), { startTransaction });
    },
  };
}
