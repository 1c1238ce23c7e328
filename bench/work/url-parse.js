require('./_time')(3e5 * 38, () => {
  let chars = 0;
  for (let i = 0; i < 3e5; i++) {
    const url = new URL(`/users/${1e6 + i}/../list?page=2&q=a+b#top`, 'https://example.com:8080');
    chars += url.pathname.length + url.searchParams.get('q').length + url.origin.length;
  }
  return chars;
});
