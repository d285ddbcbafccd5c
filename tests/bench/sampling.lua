-- Tables, strings and arithmetic, for about as many seconds of CPU time as the argument says.
local finish = os.clock() + tonumber(arg[1])
local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
while os.clock() < finish do
	local words = {}
	for i = 1, 5000 do words[i] = tostring(i * 7919 % 10007) end
	table.sort(words)
	fibonacci(25)
end
