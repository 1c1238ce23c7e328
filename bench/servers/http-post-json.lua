wrk.method = "POST"
wrk.body = '{"name":"Ada","tags":["a","b"]}'
