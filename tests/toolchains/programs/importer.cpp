import answer;

int main()
{
	return say(42);
}
