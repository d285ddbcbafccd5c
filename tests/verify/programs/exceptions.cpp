// Landing pads, cold parts, and the helpers that compilers add for noexcept and thread_local.
#include <stdexcept>
#include <string>
#include <vector>

thread_local std::string greeting;

static std::size_t remember(std::vector<std::string> &names) noexcept
{
	names.push_back(greeting);
	return names.size();
}

int main(int argc, char **argv)
{
	std::vector<std::string> names(argv, argv + argc);

	try {
		if (remember(names) > 1)
			throw std::runtime_error(names.front());
	} catch (const std::exception &) {
		return 0;
	}
	return 1;
}
