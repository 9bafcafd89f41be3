# How far attention's output moves as every position is shifted.
plot_height = 1.8
key_extra = 0
x_title = 'shift of every position'
y_title = 'change / largest output'
load 'style.gp'

eval powers_of_two_x
eval powers_of_ten_y
stats data using 2:3 nooutput
set xrange [STATS_min_x / 2:STATS_max_x * 2]
set yrange [10**floor(log10(STATS_min_y * 0.9)):10**ceil(log10(STATS_max_y * 1.1))]

plot for [s=1:series_count] data using 2:(of(s, $3)) with linespoints ls s \
         title series[s] at screen key_x(s), key_y(s)
