for i = 1, 30 do
  wrk.headers["X-Field-" .. i] = string.rep("value ", 5) .. i
end
