// Rows of seven numbers by std::to_chars, into memory.
#include "workload.h"

#include <charconv>
#include <random>
#include <vector>

int main() {
    constexpr int rows = 2000000, columns = 7;
    std::mt19937_64 random;
    std::vector<double> numbers(rows * columns);
    for (double &number : numbers)
        number = std::uniform_real_distribution<>(-100, 100)(random);
    char text[32];
    long length = 0;
    const double start = seconds_used();
    for (const double number : numbers)
        length += std::to_chars(text, text + sizeof text, number).ptr - text;
    printf("%g\n", rows / (seconds_used() - start));
    return length == 0;
}
