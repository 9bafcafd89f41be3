# Speed against the size of the input, across the caches.
plot_height = 1.9
key_extra = exists('has_roof')
right = 0.2
y_title = speed_title
x_title = 'size of the input'
load 'style.gp'

stats data using 2 name 'SIZE' nooutput
eval speed_range
eval speed_axis('y', LOW_min, HIGH_max * 1.2)

set logscale x 2
set xrange [SIZE_min / 1.5:SIZE_max * 1.5]
stride = floor(log(SIZE_max / SIZE_min) / log(2) / 5) + 1
set xtics ()
do for [power=0:49:stride] {
    set xtics add (sprintf('%d %s', 2**(power % 10), word('B KiB MiB GiB TiB', power / 10 + 1)) 2.0**power)
}
unset grid
set grid ytics back linestyle 102
do for [level=1:caches_count] {
    if (caches[level] > SIZE_min && caches[level] < SIZE_max) {
        set arrow from caches[level], graph 0 to caches[level], graph 1 nohead back lc rgb '#999999' lw 0.7
        set label sprintf('L%d', level) at caches[level], graph 0.97 offset 0.4, 0 tc rgb '#555555'
    }
}

# Cells that differ in more than size are not joined.
plot for [shown=1:key_extra] data using 2:(of(0, $3)) with lines ls 101 \
         title 'memcpy' at screen key_x(key_entries), key_y(key_entries), \
     for [s=1:series_count * is_sweep] data using 2:(of(s, $3)) with lines ls s notitle, \
     for [s=1:series_count] data using 2:(of(s, $3)):4:5 with yerrorbars ls s lw 1 \
         title series[s] at screen key_x(s), key_y(s)
