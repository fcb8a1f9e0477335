import { useInfiniteQuery } from '@tanstack/react-query';
import { Loaded, Problem } from '../parts/states.tsx';
import { allViolationsQuery } from '../server/queries.ts';
import { ViolationList } from './violation-list.tsx';

export function ViolationsPage() {
  const query = useInfiniteQuery(allViolationsQuery);
  return (
    <main className="page">
      <header>
        <h1>Violations</h1>
      </header>
      <Loaded query={query} what="the violations">
        {({ pages }) => (
          <>
            <ViolationList violations={pages.flatMap((page) => page.items)} />
            <Problem error={query.error} />
            {query.hasNextPage && (
              <button
                type="button"
                disabled={query.isFetchingNextPage}
                onClick={() => query.fetchNextPage()}
              >
                Show older
              </button>
            )}
          </>
        )}
      </Loaded>
    </main>
  );
}
