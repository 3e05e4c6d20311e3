// SQLite in WebAssembly, behind the two methods that a store calls, so that `npm test` needs no native driver.
import initSqlJs from 'sql.js';

const { Database } = await initSqlJs();

/** `fault(statement, values)` is called before each statement, and may throw. */
export function memoryDatabase(bytes) {
  const raw = new Database(bytes);
  const database = {
    fault() {},
    exec: (text) => raw.exec(text),
    close: () => raw.close(),
    export: () => raw.export(),
    prepare(text) {
      const statement = raw.prepare(text);
      const all = (...values) => {
        database.fault(text, values);
        const rows = [];
        try {
          for (statement.bind(values); statement.step(); ) rows.push(statement.getAsObject());
        } finally {
          statement.reset();
        }
        return rows;
      };
      return { all, run: all };
    },
  };
  return database;
}
