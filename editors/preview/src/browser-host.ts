// The host for a page that the server serves. News arrives as the answer to a request that waits for it.
import type { Cursor, Host, HostEvent, Requests } from './protocol';
import { onSystemThemeChange, systemTheme } from './system-theme';

interface News {
  revision: number;
  cursor: Cursor | null;
}

export function browserHost(): Host {
  return {
    ask: async <Type extends keyof Requests>(type: Type, details: Requests[Type][0]) =>
      (await post('ask', { type, ...details })) as Requests[Type][1],
    listen(listener) {
      onSystemThemeChange(() => listener({ type: 'changed' }));
      follow(listener).catch(() => listener({ type: 'closed' }));
    },
    theme: systemTheme,
  };
}

async function follow(listener: (event: HostEvent) => void): Promise<never> {
  let known: News = { revision: 0, cursor: null };
  for (;;) {
    const news = (await post('wait', known)) as News;
    if (news.revision !== known.revision) listener({ type: 'changed' });
    if (news.cursor) listener({ type: 'cursor', cursor: news.cursor });
    known = news;
  }
}

async function post(path: string, body: unknown): Promise<unknown> {
  const response = await fetch(path, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
