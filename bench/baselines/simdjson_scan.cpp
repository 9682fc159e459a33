// simdjson-scan TRACE.json: one pass of simdjson over the fields that an index needs. It pairs,
// sorts and writes nothing, and is only for traces from traceseek-generate.
#include <simdjson.h>

#include <cstdio>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace json = simdjson::ondemand;

// The file is mapped over zeros, which give simdjson its padding without a copy.
static simdjson::padded_string_view map_padded(const char *path) {
    int file = open(path, O_RDONLY);
    size_t size = lseek(file, 0, SEEK_END), room = size + simdjson::SIMDJSON_PADDING;
    void *zeros = mmap(nullptr, room, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mmap(zeros, size, PROT_READ, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0) != zeros)
        throw std::runtime_error("cannot map the trace");
    return simdjson::padded_string_view(static_cast<const char *>(zeros), size, room);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return std::fputs("usage: simdjson-scan TRACE.json\n", stderr), 2;
    json::parser parser;
    json::document trace = parser.iterate(map_padded(argv[1]));
    size_t records = 0;
    double check = 0;
    for (json::object record : trace["traceEvents"]) {
        records++;
        for (json::field field : record) {
            json::raw_json_string key = field.key();
            if (!(key == "name" || key == "ph" || key == "ts" || key == "dur" || key == "pid" ||
                  key == "tid"))
                continue;
            json::value value = field.value();
            check += value.type() == json::json_type::string ? std::string_view(value).size()
                                                             : double(value);
        }
    }
    std::printf("records %zu check %g\n", records, check);
}
