// Spends so many milliseconds of CPU time in branch().
function branch(depth, state) {
	if (depth === 0)
		return (Math.imul(state, 31) + (state >>> 7)) | 0;
	const left = branch(depth - 1, state);
	return left ^ branch(depth - 1, (left + depth) | 0);
}

function main() {
	let state = 1;
	while (process.cpuUsage().user < process.argv[2] * 1000)
		state ^= branch(20, state);
	console.log(state);
}

main();
